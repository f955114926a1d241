import polars as pl
from brms_cases import awkward
from numpy.testing import assert_array_equal

import covprior as cp


def test_a_polars_frame_gives_the_same_model():
    frame, order = awkward()[["y", "x", "a", "c", "flag", "g"]], ["w1", "W_3", "w-2"]
    theirs = pl.DataFrame(frame.to_dict("list")).with_columns(pl.col("c").cast(pl.Enum(order)))
    frame["c"] = frame.c.astype("category").cat.reorder_categories(order)
    one, other = (cp.Model.from_brms("y ~ a + c + flag + (x | g)", d) for d in (frame, theirs))
    assert repr(one) == repr(other) and "b_cW_3" in repr(other)
    assert_array_equal(one.design.predictors["mu"].X, other.design.predictors["mu"].X)
