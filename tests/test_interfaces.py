from zope.interface.verify import verifyObject

from marabunta.interfaces import INotificationSink, IRules, IWorld
from marabunta.lobby.observer import Observer
from marabunta.net.outbox import Outbox, Post
from tests.support.rig import Ear, Rig


def test_the_seams_hold(tmp_path):
    rig = Rig(tmp_path)
    match = rig.lobby.rooms.exhibition(rig.lobby.modes["duel"], "")
    assert verifyObject(IWorld, match.play.world)
    assert verifyObject(IRules, match.play.battle)
    sinks = [match.audience.recorder, Observer(match, Ear(), 1), Outbox(Post(rig.clock), None, "")]
    for sink in [*sinks, *match.audience.links.values(), *match.play.battle.pilots]:
        assert verifyObject(INotificationSink, sink)
