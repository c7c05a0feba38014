from soak.stall import stall


def test_a_stopped_server_costs_no_penalty_close_or_forfeit_and_says_so(tmp_path):
    assert stall(tmp_path, 2)
