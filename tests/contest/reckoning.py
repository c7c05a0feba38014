"""A tournament's table, worked out from the stored results and the docs alone. It shares no code with the server's."""

from collections import Counter, defaultdict
from types import SimpleNamespace

from msgspec.structs import replace


def counted_by_place(view, summaries):
    """The results that the store counts, by round and pair, oldest first."""
    places = defaultdict(list)
    for one in reversed(summaries):
        if one.label == view.name and one.counts:
            places[one.round.number, frozenset(team.name for team in one.teams)].append(one)
    return places


def reckon_series(view, teams, games, results):
    """Who came, who won, and whether the games settle it."""
    wins = Counter(game.winner for game in games)
    came, damage, contested = set(), Counter(), False
    for game in games:
        there = {player.name for player in results[game.id].players if player.fleet}
        there |= {team.name for team in game.teams if team.rank == 1}
        came |= there
        contested |= len(there) == 2 or game.corrected
        damage.update({player.name: player.stats.damage_dealt for player in results[game.id].players})
    left, (one, other) = view.best_of - len(games), teams
    assert left >= 0, "more games count than the series has"
    winner = None if wins[one] == wins[other] else max(teams, key=wins.__getitem__)
    if view.format == "knockout" and not winner and came:
        winner, contested = max(teams, key=lambda team: (damage[team], -view.teams.index(team))), True
    settled = not left or abs(wins[one] - wins[other]) > left
    return SimpleNamespace(wins=wins, came=came, damage=damage, winner=winner, settled=settled, contested=contested)


def reckon_table(view, summaries, results, entries, opened):
    """The rows, best first, after the rounds that have opened. The draws are taken as given."""
    view = replace(view, rounds=view.rounds[:opened])
    places, withdrawn = counted_by_place(view, summaries), entries.withdrawn
    lines = defaultdict(lambda: SimpleNamespace(n=Counter(), faced=[], earned=Counter()))
    through = None
    for number, pairings in enumerate(view.rounds, 1):
        drawn = [team for pairing in pairings for team in pairing.teams]
        assert len(drawn) == len(set(drawn)), "a team has two places in a round"
        winners = set()
        for pairing in pairings:
            if view.format == "knockout" and through is not None and not pairing.third_place:
                assert through >= set(pairing.teams), "a team is in the bracket without having won"
            if len(pairing.teams) < 2:
                for team in pairing.teams:
                    lines[team].n["third" if pairing.third_place else "byes"] += 1
                    lines[team].n["rounds"] += 1
                    winners.add(team)
                continue
            games = places.pop((number, frozenset(pairing.teams)), [])
            assert {game.id for game in games} == {
                game.match for game in pairing.games if game.state == "finished" and game.counts
            }
            series = reckon_series(view, pairing.teams, games, results)
            for team in pairing.teams:
                lines[team].n["rounds"] += 1
            if not series.settled:
                assert pairing.decided or not withdrawn & set(pairing.teams), "a withdrawn team holds a series up"
                if not pairing.decided:
                    continue
                (loser,) = set(pairing.teams) - {pairing.winner}
                assert loser in entries.ever_withdrew, "a series was given away"
                series.winner, series.contested = pairing.winner, False
            assert (pairing.decided, pairing.winner) == (True, series.winner)
            winners.add(series.winner)
            for team, rival in (pairing.teams, pairing.teams[::-1]):
                _credit(lines[team], team, rival, series, pairing.third_place, bool(games))
        through = winners
    assert not places, f"results count that have no place: {places}"
    return _rank(view, lines, withdrawn - entries.kept_place, entries.attended)


def _credit(line, team, rival, series, third_place, awaited):
    outcome = "wins" if series.winner == team else "draws" if team in series.came and not series.winner else "losses"
    line.n[outcome] += 1
    line.n["third"] += third_place and outcome == "wins"
    line.earned[rival] += 0 if third_place else {"wins": 1, "draws": 0.5, "losses": 0}[outcome]
    line.n["games"] += series.wins[team] - series.wins[rival]
    line.n["damage"] += series.damage[team]
    line.n["came" if team in series.came else "missed"] += awaited
    line.n["given"] += outcome == "wins" and not series.contested
    line.faced += [rival] * series.contested


def _rank(view, lines, gone, attended):
    unproven = {team for team in view.teams if not lines[team].n["came"]}
    absent = {team for team in unproven if lines[team].n["missed"]}
    absent |= unproven - attended if view.state == "finished" else set()
    bye = view.format != "round-robin"
    points = {
        team: sum(lines[team].earned.values()) + lines[team].n["byes"] * bye * (team not in absent)
        for team in view.teams
    }
    opponents = dict.fromkeys(view.teams)
    if view.format == "swiss":
        for team, line in ((team, lines[team]) for team in view.teams):
            theirs = sum(points[rival] + (len(view.rounds) - lines[rival].n["rounds"]) / 2 for rival in line.faced)
            opponents[team] = theirs + points[team] * (line.n["byes"] + line.n["given"])
    level = {
        team: (team not in gone, team not in absent, points[team], lines[team].n["third"], opponents[team] or 0)
        for team in view.teams
    }
    rows = {}
    for team in view.teams:
        n, mutual = lines[team].n, sum(lines[team].earned[rival] for rival in view.teams if level[rival] == level[team])
        rows[team] = n["wins"], n["draws"], n["losses"], points[team], opponents[team], mutual, n["games"], n["damage"]
    order = sorted(view.teams, key=lambda team: (level[team], rows[team][5:], -view.teams.index(team)), reverse=True)
    return [(team, *rows[team]) for team in order]
