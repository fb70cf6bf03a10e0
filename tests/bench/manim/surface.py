"""The film of surface.tcl, for Manim Community: a quarter turn round a surface, which then becomes a bowl."""
from math import cos, radians, sin

import manim

CELLS = 32
SPAN = (-3, 3)


def graph(axes, formula):
    return manim.Surface(lambda x, y: axes.coords_to_point(x, y, formula(x, y)), SPAN, SPAN, resolution=CELLS)


class Hills(manim.ThreeDScene):
    def construct(self):
        axes = manim.ThreeDAxes((*SPAN, 1), (*SPAN, 1), (-1, 1, 1), 6, 6, 2)
        hills = graph(axes, lambda x, y: sin(x) * cos(y))
        bowl = graph(axes, lambda x, y: 0.12 * (x**2 + y**2) - 1)
        self.add(axes, hills)
        self.set_camera_orientation(radians(65), radians(-45))
        self.move_camera(theta=radians(45), run_time=2)
        self.play(manim.Transform(hills, bowl, run_time=2))
