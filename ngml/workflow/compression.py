"""ex7 for any picture: from the user's file to a palette PNG."""

from dataclasses import dataclass
from pathlib import Path

from ngml.datasets.pictures import colour_profile, read_picture
from ngml.errors import InputError
from ngml.lectures.palette import quantise
from ngml.system.files import atomically, check_writable


@dataclass(frozen=True)
class Compressed:
    """What was written. The sizes are those of the two files; `rmse` is on the scale 0 to 255."""

    out: str
    width: int
    height: int
    colours: int
    original_bytes: int
    compressed_bytes: int
    rmse: float

    def __str__(self) -> str:
        share = self.compressed_bytes / self.original_bytes
        lines = [
            f"Wrote {self.out}: {self.width} × {self.height} pixels in {self.colours} "
            f"colour{'s' * (self.colours > 1)}.",
            f"Size:  {self.original_bytes:,} → {self.compressed_bytes:,} bytes ({share:.0%}).",
            f"Error: {self.rmse:.2f} of 255 in each channel (root mean square).",
        ]
        if share >= 1:
            lines.append("The original is no larger: its own format suits this picture better.")
        return "\n".join(lines)


def compress_picture(
    image: Path, colours: int = 16, out: Path | None = None, force: bool = False, seed: int = 0
) -> Compressed:
    """Write `image` in at most so many colours to `out`: by default, beside it as NAME-K.png."""
    from PIL import Image

    if out is None or out.is_dir():
        out = (out or image.parent) / f"{image.stem}-{colours}.png"
    if out.suffix.lower() != ".png":
        raise InputError(f"{out}: the result is a PNG, so its name must end in .png")
    check_writable(out, replace=force, advice="Choose another name with --out, or add --force.")
    palette, indices, rmse = quantise(read_picture(image, "RGBA"), colours, seed)
    original_bytes = image.stat().st_size
    picture = Image.fromarray(indices)
    picture.putpalette(palette[:, :3].tobytes())
    if palette[:, 3].min() < 255:
        picture.info["transparency"] = palette[:, 3].tobytes()
    with atomically(out, replace=force) as draft:
        picture.save(draft, "PNG", icc_profile=colour_profile(image))
    sizes = original_bytes, out.stat().st_size
    return Compressed(str(out), *picture.size, len(palette), *sizes, rmse)
