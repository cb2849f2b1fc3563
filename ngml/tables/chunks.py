"""A table too large for memory, a few rows at a time: CSV or Parquet, one file or a folder."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from ngml.errors import InputError
from ngml.installation import require
from ngml.tables.layout import SAMPLE_BYTES, sniff
from ngml.tables.reading import about, by_line, csv_options

CHUNK_BYTES, CHUNK_CELLS = 16_000_000, 1_000_000
_TEXT, _PARQUET = (".csv", ".tsv", ".txt"), (".parquet", ".pq")
_PACKED = (".gz", ".bz2", ".xz", ".zip", ".zst")


def table_files(path: Path) -> list[Path]:
    """Return the file, or the tables in and below the folder, except hidden ones and `_markers`."""
    if not path.exists():
        raise InputError(f"there is no file {path}")
    files = [path]
    if path.is_dir():
        files = [
            file
            for file in sorted(path.rglob("*"))
            if file.suffix.lower() in (*_TEXT, *_PARQUET, *_PACKED)
            and file.is_file()
            and not any(part[0] in "._" for part in file.relative_to(path).parts)
        ]
    if not files:
        raise InputError(f"{path} holds no .csv, .tsv, .txt or .parquet file")
    for file in files:
        if file.suffix.lower() in (*_PACKED, ".xlsx", ".mat"):
            raise InputError(f"{file} cannot be streamed. Unpack or save it as CSV or Parquet.")
    return files


def read_chunks(file: Path) -> Iterator[pd.DataFrame]:
    """Yield the rows that are not empty. The index is each one's line, or its row in Parquet."""
    for frame in (_parquet if file.suffix.lower() in _PARQUET else _text)(file):
        if len(filled := frame.dropna(how="all")):
            yield filled


def _rows(columns: int, bytes_per_row: float) -> int:
    return max(1, int(min(CHUNK_CELLS / columns, CHUNK_BYTES / max(bytes_per_row, 1))))


def _text(file: Path) -> Iterator[pd.DataFrame]:
    with file.open("rb") as source, about(file):
        layout = sniff(source)
        source.seek(0)
        start = source.read(SAMPLE_BYTES)
        rows = _rows(len(layout.names), len(start) / (max(map(start.count, b"\r\n")) + 1))
        reader = pd.read_csv(file, chunksize=rows, low_memory=False, **csv_options(layout))
    with reader:
        while True:
            with about(file, layout.skip):  # not round the yield, where the caller works
                if (frame := next(reader, None)) is None:
                    return
                frame = by_line(frame, layout)
            yield frame


def _parquet(file: Path) -> Iterator[pd.DataFrame]:
    require("pyarrow", "parquet")
    import pyarrow as pa
    from pyarrow.parquet import ParquetFile

    try:
        # With a buffer, a row group need not fit in memory.
        with ParquetFile(file, buffer_size=1 << 16, pre_buffer=False) as table:
            metadata, first = table.metadata, 1
            size = sum(
                metadata.row_group(i).total_byte_size for i in range(metadata.num_row_groups)
            )
            fields = [f for f in table.schema_arrow if not f.name.startswith("__index_level_")]
            nested = {field.name: str for field in fields if pa.types.is_nested(field.type)}
            rows = _rows(len(fields), size / max(metadata.num_rows, 1))
            for batch in table.iter_batches(rows, columns=[field.name for field in fields]):
                frame = batch.to_pandas(ignore_metadata=True).astype(nested)
                frame.index += first
                first += len(frame)
                yield frame.rename(columns=str.strip)
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{file} is not a readable Parquet file: {error}") from error
