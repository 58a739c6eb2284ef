"""Cuts the fonts in this folder from Vollkorn, as packaged by Debian.

    apt-get install fonts-vollkorn && pip install fonttools brotli
    python3 subset.py /usr/share/fonts/truetype/vollkorn

Kerning and ligatures are left out, so that a line is exactly as wide as its letters in every renderer.
"""

import sys
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

# `is_basic` in src/pictures/font.rs lists the same characters.
BASIC = "20-7e,b7,2013,2014,2018,2019,201c,201d,2026"
FULL = (
    "20-7e,a0-17f,218-21b,300-30c,370-3ff,400-45f,490-491,1e9e,1ea0-1ef9,2010-2044,20ac,2122,2190-2193,2212"
)


def use_lining_figures(font):
    """Vollkorn's default figures hang below the line, which suits prose but not a card's numbers."""
    lining = {ord(digit): font.getBestCmap()[ord(digit)] + ".lf" for digit in "0123456789"}
    for table in font["cmap"].tables:
        table.cmap.update(lining)


def cut(source, unicodes, target):
    font = TTFont(source, recalcTimestamp=False)
    use_lining_figures(font)
    options = subset.Options(layout_features=[], hinting=False, notdef_outline=True, name_IDs=[0, 1, 2])
    options.drop_tables += ["GSUB", "GPOS", "GDEF", "kern"]
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=subset.parse_unicodes(unicodes))
    subsetter.subset(font)
    font.flavor = "woff2" if target.endswith("woff2") else None
    font.save(Path(__file__).parent / target)


FACES = {"regular": "Medium", "bold": "Bold", "italic": "Italic", "bold-italic": "BoldItalic"}
for style, face in FACES.items():
    source = Path(sys.argv[1]) / f"Vollkorn-{face}.ttf"
    cut(source, FULL, f"{style}.ttf")
    cut(source, FULL, f"{style}.woff2")
    cut(source, BASIC, f"{style}-basic.woff2")
