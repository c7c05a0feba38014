from twisted.python.components import proxyForInterface
from zope.interface.verify import verifyObject

from marabunta.interfaces import INotificationSink, IRules, IWorld
from marabunta.lobby.observer import Observer
from marabunta.sockets.outbox import Outbox, Post
from tests.support.rig import Ear, Rig


def test_the_seams_hold(tmp_path):
    rig = Rig(tmp_path)
    match = rig.lobby.rooms.exhibition(rig.lobby.modes["duel"], "")
    assert verifyObject(IWorld, match._rounds.play.battle.world)
    assert verifyObject(IRules, match._rounds.play.battle)
    sinks = [match.audience.recorder, Observer(match, Ear(), 1), Outbox(Post(rig.clock), None, "")]
    for sink in [*sinks, *match.audience.links.values(), *match._rounds.play.battle.pilots]:
        assert verifyObject(INotificationSink, sink)


def test_the_rules_need_nothing_of_a_world_but_its_interface(tmp_path):
    rig = Rig(tmp_path, "[modes.duel]\nmax_rounds = 1")
    match = rig.lobby.rooms.exhibition(rig.lobby.modes["duel"], "")
    match._rounds.play.battle.world = proxyForInterface(IWorld)(match._rounds.play.battle.world)
    rig.clock.advance(200)
    assert match.record.result.ending in ("elimination", "time")
