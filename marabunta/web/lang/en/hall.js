/** The words of the projector, the standings, the team's page, the console and the guide. */
export default {
  "guide.contents": "Contents",
  "guide.untranslated": "This chapter has not been translated.",
};
