import { HARNESSES } from '../src/harnesses/registry.ts';
import { filesUnder, orElse } from '../src/platform/files.ts';
import type { LoadedSession } from '../src/reading/loaded-session.ts';
import { Transcript } from '../src/reading/transcript.ts';
import { jsonFile } from '../src/sources/json-file.ts';

/** Every transcript under the folders that the command line names. */
export function* sessionsIn(script: string): Generator<LoadedSession> {
  const folders = process.argv.slice(2);
  if (!folders.length) {
    console.error(`usage: npm run ${script} -- FOLDER...`);
    process.exit(2);
  }
  for (const path of folders.flatMap((folder) => filesUnder(folder, (name) => /\.jsonl?$/.test(name), 8))) {
    const loaded = orElse(() => new Transcript(jsonFile(path), HARNESSES).readWhole(), null);
    if (loaded) yield loaded;
  }
}
