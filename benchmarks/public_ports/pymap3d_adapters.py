"""Give functions of pymap3d the arguments of their matmap3d originals."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent / "pymap3d" / "src"))

import pymap3d


def geodetic2ecef(_spheroid, lat, lon, alt, angle_unit="d"):
    return pymap3d.geodetic2ecef(lat, lon, alt, deg=angle_unit.startswith("d"))


def ecef2geodetic(_spheroid, x, y, z, angle_unit="d"):
    return pymap3d.ecef2geodetic(x, y, z, deg=angle_unit.startswith("d"))


def enu2geodetic(east, north, up, lat0, lon0, alt0, spheroid):
    ellipsoid = pymap3d.Ellipsoid(spheroid["SemimajorAxis"], spheroid["SemiminorAxis"])
    return pymap3d.enu2geodetic(east, north, up, lat0, lon0, alt0, ellipsoid)
