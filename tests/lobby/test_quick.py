from hypothesis import given
from hypothesis import strategies as st

from marabunta.lobby.rooms import OpenRoom, ranked

ROOMS = st.lists(
    st.builds(
        OpenRoom,
        id=st.uuids().map(str),
        mode=st.sampled_from(["duel", "duo"]),
        human_creator=st.booleans(),
        creator_online=st.booleans(),
        free_seats=st.integers(0, 3),
        opened_at=st.integers(0, 5),
    )
)


def room(name, mode="duo", human=True, online=True, free=2, opened_at=10):
    return OpenRoom(name, mode, human, online, free, opened_at)


def test_a_human_creator_then_the_fewest_free_seats_then_the_oldest():
    best_first = [
        room("nearly full", free=1, opened_at=99),
        room("old", opened_at=1),
        room("new"),
        room("a bot's", human=False, free=1, opened_at=0),
    ]
    assert ranked(reversed(best_first), "duo") == best_first


def test_the_mode_is_a_filter_and_never_a_preference():
    assert ranked([room("other", mode="duel"), room("full", free=0), room("away", online=False)], "duo") == []


@given(ROOMS)
def test_no_room_that_could_be_joined_is_left_out(rooms):
    found = ranked(rooms, "duo")
    for candidate in rooms:
        assert (candidate in found) == (
            candidate.mode == "duo" and candidate.creator_online and candidate.free_seats > 0
        )
