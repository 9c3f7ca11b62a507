"""Cases worked by hand: a pin of 5 mm radius, 0.5 mm clearance and μ = 0.25, pushed with 10 N."""

import pytest

from pegwright.perception.contact.whitney import Fit

FIT = Fit(radius=0.005, clearance=0.0005, friction=0.25)
DEPTH, PUSH = 0.01, 10.0  # so λ = l / 2rμ = 4


def jams(x, y):
    """At a point of the jamming diagram, where x is Fx / Fz and y is M / r Fz."""
    return FIT.jams(DEPTH, PUSH, x * PUSH, -y * FIT.radius * PUSH)


# The diagram's corners are (1/μ, -1), (1/μ, -2λ - 1) and their opposites. It cuts the axis at ±λ.
@pytest.mark.parametrize("edge", [(4, -1), (4, -9), (-4, 1), (-4, 9), (0, 4), (0, -4), (4, -5)])
def test_a_pin_slides_just_inside_the_jamming_diagram_and_jams_just_outside(edge):
    x, y = edge
    assert not jams(0.99 * x, 0.99 * y)
    assert jams(1.01 * x, 1.01 * y)


def test_a_moment_that_jams_a_shallow_pin_lets_a_deep_one_slide():
    # 0.25 Nm pinches with 25 N at 10 mm and 12.5 N at 20 mm: friction of 12.5 N and 6.25 N.
    assert FIT.jams(0.01, PUSH, 0, 0.25)
    assert not FIT.jams(0.02, PUSH, 0, 0.25)


def test_the_walls_forces_balance_the_load():
    # 30 N at the mouth and -10 N at the tip: 0.3 Nm, and friction's (7.5 - 2.5) N × 5 mm.
    assert FIT.wall_forces(DEPTH, side=20, lean=0.325) == pytest.approx((30, -10))


def test_jamming_does_not_depend_on_the_loads_direction():
    assert FIT.jams(DEPTH, PUSH, 0, 0.15 + 0.15j)  # 0.21 Nm, and the limit is λ r Fz = 0.2 Nm
    assert not FIT.jams(DEPTH, PUSH, 0, 0.14 + 0.14j)


@pytest.mark.parametrize(("tilt", "wedged"), [(0.21, True), (0.19, False)])
def test_a_pin_wedges_if_it_enters_at_more_than_c_over_mu(tilt, wedged):
    # c = 0.5 / 10, so the limit is 0.2 rad. Both sides touch from the depth clearance / tilt.
    assert FIT.wedges(1.001 * 0.0005 / tilt, tilt) == wedged


def test_a_pin_that_touches_on_one_side_is_not_wedged():
    assert not FIT.wedges(depth=0.001, tilt=0.3)
