from hypothesis import strategies as st

from marabunta.world.torus import Torus

tori = st.lists(st.integers(4, 90), min_size=2, max_size=4).map(tuple).map(Torus)


def cells(torus):
    return st.tuples(*(st.integers(0, length - 1) for length in torus.size))
