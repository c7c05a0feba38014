/** The frame round a board: its heading, how its tournament stands, and which of its pages is up. */
import { h, refresh, setText } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { clock } from "../lib/words.js";
import { turnTo } from "./pages.js";

/** Why no game is on. @param {Api.Tournament | undefined} tournament @param {number} now */
function situation(tournament, now) {
  if (!tournament) return "";
  const { state, waiting, nextRoundAt } = tournament;
  if (waiting) return t(`board.waiting.${waiting}`, { time: clock(((nextRoundAt ?? now) - now) * 1000) });
  return state === "paused" ? t("board.paused") : "";
}

export class BoardScreen {
  #heading = h("div");
  #situation = h("p.situation", { role: "status" });
  #body = h("div.body");
  #legend = h("p");
  #page = h("p");
  element = h(
    "section.board",
    h("header", this.#heading, this.#situation),
    this.#body,
    h("footer", this.#legend, this.#page),
  );

  /**
   * @param {import("./boards.js").Board} board @param {number} page @param {import("./facts.js").Facts} facts
   * @returns {number} how many pages' time it needs
   */
  show({ kind, subject, title, data, draw, legend, tournament, pages }, page, facts) {
    this.element.dataset.kind = kind;
    refresh(this.#heading, [subject, title], () => title && [h("p.subject", h("bdi", subject)), h("h1", title)]);
    setText(
      this.#situation,
      situation(
        facts.tournaments.find(({ name }) => name === tournament),
        facts.now,
      ),
    );
    setText(this.#legend, legend ?? "");
    refresh(this.#body, [kind, data], draw);
    const count = turnTo(this.#body.querySelector(".paged"), page);
    setText(this.#page, count > 1 ? t("board.page", { page: (page % count) + 1, count }) : "");
    return pages ?? count;
  }
}
