/** The projector, the standings, the team's page, the console and the guide, in French. */
export default {
  "guide.contents": "Sommaire",
  "guide.untranslated": "Ce chapitre n’existe qu’en anglais.",
};
