/** What the recogniser makes of "Teddy", in high voices too. */
const NAME = "(?:tedd?(?:y|ie|i|ey)|teddy's|tett?y|t[ae]ddy)";
const GREETING = "(?:hey|hi|hello|ok|okay|oh|um|uh|good morning)";
const CALL = new RegExp(`^(?:${GREETING} )*${NAME}(?: ${NAME}| bear)*(?: |$)`);

function plain(transcript: string): string {
  return (transcript.toLowerCase().match(/[\p{L}\p{N}']+/gu) ?? []).join(" ");
}

/** Only a name at the start calls Teddy. "Where is my teddy?" is talk in the room. */
export function callsTeddy(transcript: string): boolean {
  return CALL.test(plain(transcript));
}

/** The child has called Teddy, and has not yet said what for. */
export function isOnlyTheName(transcript: string): boolean {
  return callsTeddy(transcript) && plain(transcript).replace(CALL, "") === "";
}
