/** The players' and spectators' page. */
import { route, serve } from "./lib/shell.js";
import { joinView } from "./lobby/invite.js";
import { lobbyView } from "./lobby/lobby.js";
import { summons } from "./lobby/recall.js";
import { playView } from "./play/play.js";
import { resultView } from "./play/results.js";
import { Session } from "./play/session.js";
import { acceptDroppedFiles, fileView, libraryView, replayView } from "./replay/library.js";
import { SPECTATOR_KEY } from "./watch/spectator.js";
import { watchView } from "./watch/watch.js";

const session = new Session();

// Nobody should miss their own battle because they were reading the last one's result.
session.addEventListener("begun", () => {
  location.hash = route("play");
});
document.body.append(summons(session));
acceptDroppedFiles();
serve(
  {
    "": (_, signal) => lobbyView(session, signal),
    join: (id) => joinView(session, id),
    play: (_, signal) => playView(session, signal),
    result: (id, signal) => resultView(session, id, signal),
    watch: watchView,
    projector: () => location.replace("/projector") ?? null,
    replays: async () => libraryView(await session.server()),
    replay: replayView,
    file: fileView,
  },
  SPECTATOR_KEY,
);
