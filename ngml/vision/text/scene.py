"""A street scene, drawn with its labels, to show and test the pipeline without any photo."""

from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ngml.vision import distortions

_SIGNS = (  # text, font, size, place, ink, paint
    ("Corner Bakery", "DejaVuSerif-Bold", 46, (60, 130), "#fff6dc", "#1d4d3a"),
    ("Fresh bread daily", "DejaVuSans", 25, (85, 255), "#2b2b2b", "#f4efe2"),
    ("OPEN", "DejaVuSans-Bold", 38, (150, 350), "#ffffff", "#b3261e"),
    ("Route 407", "DejaVuSans-Bold", 31, (525, 215), "#111111", "#f2c230"),
    ("Kwazimbo Lane", "DejaVuSans", 24, (515, 320), "#ffffff", "#1f4e9c"),
)


def draw_scene(rng: np.random.Generator) -> tuple[Any, list[dict[str, Any]]]:
    """Return an RGB picture, and each word's text, box and characters' boxes."""
    import matplotlib

    picture = Image.new("RGB", (750, 500), "#a9cbe6")
    pen, labels = ImageDraw.Draw(picture), []
    pen.rectangle((20, 60, 480, 450), "#c9b8a3")
    for row in range(20):
        for brick in range(22 + row % 2 * 22, 440, 44):
            shade = tuple(int(c * rng.uniform(0.9, 1.1)) for c in (150, 82, 60))
            pen.rectangle((brick, 62 + 19 * row, brick + 40, 77 + 19 * row), shade)
    pen.rectangle((0, 445, 750, 500), "#6f7276")
    pen.rectangle((605, 200, 615, 460), "#4a4d52")
    for text, face, size, (x, y), ink, paint in _SIGNS:
        font = ImageFont.truetype(
            Path(matplotlib.get_data_path(), "fonts", "ttf", face + ".ttf"), size
        )
        left, top, right, bottom = pen.textbbox((x, y), text, font)
        pen.rounded_rectangle((left - 18, top - 15, right + 18, bottom + 15), 6, paint)
        pen.text((x, y), text, ink, font)
        for word in text.split():
            start = x + font.getlength(text[: text.index(word)])
            box = [round(side) for side in pen.textbbox((start, y), word, font)]
            edges = [round(start + font.getlength(word[:i])) for i in range(len(word) + 1)]
            chars = [[edges[i], box[1], edges[i + 1], box[3]] for i in range(len(word))]
            labels.append({"text": word, "box": box, "chars": chars})
    light = distortions.lighting(np.full((500, 750), 0.9, np.float32), rng, 0.5)[..., None]
    shot = np.asarray(picture) * light + rng.normal(0, 4, (500, 750, 3))
    return shot.clip(0, 255).astype(np.uint8), labels
