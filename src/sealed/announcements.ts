/** All that a sealed toy can say outside a conversation, and the script of each. */
export const ANNOUNCEMENTS = {
  "self-test": "fault.self-test",
  "self-test-failed": "fault.self-test-failed",
  updating: "fault.updating",
  "trying-update": "fault.trying-update",
  "update-refused": "fault.update-refused",
  "update-undone": "fault.update-undone",
  exam: "fault.exam",
  "exam-quarter": "fault.exam-quarter",
  "exam-half": "fault.exam-half",
  "exam-three-quarters": "fault.exam-three-quarters",
  "exam-failed": "fault.exam-failed",
  hot: "fault.hot",
  "too-hot": "fault.too-hot",
  "update-kept": "line.update-kept",
  "exam-done": "line.exam-done",
  "self-test-passed": "line.self-test-passed",
  "check-settings": "line.check-settings",
  "check-microphone": "line.check-microphone",
  "check-memory": "line.check-memory",
  "check-light": "line.check-light",
  "check-thermometer": "line.check-thermometer",
  "check-clock": "line.check-clock",
  "check-part": "line.check-part",
  "check-software": "line.check-software",
} as const;

export type Announcement = keyof typeof ANNOUNCEMENTS;
