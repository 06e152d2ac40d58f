// Labels end up in reports, in /compact commands and on the clipboard. Any value in a command may be a secret, so a
// label keeps only what is known to be something else.

const setOf = (words: string) => new Set(words.split(/\s+/));

/** No option of these takes a secret, and their arguments are files, counts and patterns. */
const FILE_PROGRAMS = setOf(
  'cat cd chmod cmp cp diff du file find head less ln ls mkdir mv nl rm rmdir sort stat tail tee touch tree uniq wc',
);
/** These take any option, but a value that looks like a path is one. */
const PATH_PROGRAMS = setOf('eslint git jest mypy prettier pytest ruff tsc vitest');
/** As those, but their first argument is text to look for. */
const SEARCH_PROGRAMS = setOf('ack ag awk egrep grep jq rg sed');
/** The next word is a program too. */
const WRAPPERS = setOf(
  '! bunx command do elif else env exec if nice nohup npx sudo then time timeout until uvx while xargs {',
);
const HAVE_SUBCOMMANDS = setOf(`apt apt-get aws az biome brew bun bundle cargo claude codex composer conda deno docker
  dotnet flutter gcloud gh git go gradle gradlew helm just kubectl make mix mvn npm pip pip3 playwright pnpm podman poetry
  rails rake ruff swift systemctl terraform tmux uv vitest yarn`);
/** Another subcommand, or a script's name, follows. */
const HAVE_ANOTHER = setOf('compose exec issue mcp mod pr release remote repo run s3 stash workflow worktree');
/** These are taken for subcommands even after an option, which might have been given a value. */
const USUAL_SUBCOMMANDS = setOf('add build check commit diff install lint log pull push run show status test');
const RUN_MODULES = /^python[\d.]*$/;

const LONGEST = 1000;
const TOKEN =
  /(?<comment>(?<=^|\s)#.*)|(?<operator>&&|\|\||\$\(|[;|&()`\n])|(?<redirect>\d?(?:<<|>&\d|>>?|<))|(?:\\[\s\S]|'[^']*'?|"(?:[^"\\]|\\[\s\S])*"?|[^\s;|&()<>`'"\\])+/g;
const NAME = /^[a-z][a-z:_-]{0,29}\d{0,2}e?$/;
const PATH = /^[\p{L}\d_.~*/\\[\]-][\p{L}\d_.~*/\\@[\]-]*$/u;
const PLAIN_PATH =
  /^(?:\.{1,2}|~)(?:\/|$)|^\/(?:dev|etc|home|mnt|opt|private|srv|tmp|Users|usr|var|work\w*)\/|^(?:src|lib|apps?|tests?|docs|packages|scripts)\/|\.(?:[cm]?[jt]sx?|jsonl?|md|py|rs|go|java|kt|rb|php|sh|[ch](?:pp)?|cs|swift|s?css|html|vue|ya?ml|toml|xml|txt|log|sql|csv|lock|png)$/;
const COUNT = /^\+?\d{1,5}(?:,\d{1,5})?p?$/;
const SWITCHES = /^-(?![em].)[a-zA-Z]{0,4}\d{0,5}$/;
const SEARCH_SWITCHES = /^-(?!r$)[EFHILPRceilnoqrsvw]+$/;
const ORIGIN = /^([a-z]+:\/\/)(?:[^\s/?#]*@)?([\w.-]+(?::\d+)?)(?:$|([/?#])[^@]*$)/i;
const HIDDEN = '…';

/** One program with its arguments, as far as they have been read. */
class Command {
  #program = '';
  #hasPattern = false;
  #previous = '';
  #takesSubcommand = false;

  /** What may be shown of its next word. */
  keep(raw: string): string {
    const word = /^(["'])([^"']*)\1$/.exec(raw)?.[2] ?? raw;
    const kept = word.startsWith('-') ? this.#option(word) : this.#program ? this.#argument(word) : this.#opening(word);
    this.#previous = word;
    if (this.#program === 'find' && /^-(exec|ok)/.test(word)) [this.#program, this.#previous] = ['', ''];
    return kept;
  }

  get #isAfterOption(): boolean {
    return /^-[^=]*$/.test(this.#previous) && this.#previous !== '--';
  }

  get #handlesFiles(): boolean {
    return FILE_PROGRAMS.has(this.#program) || SEARCH_PROGRAMS.has(this.#program);
  }

  #opening(word: string): string {
    const variable = /^\w+=/.exec(word)?.[0];
    if (variable) return variable + HIDDEN;
    if (WRAPPERS.has(word)) return word;
    if (this.#isAfterOption || /^\d+[smh]?$/.test(word)) return HIDDEN;
    this.#program = word.slice(word.lastIndexOf('/') + 1) || HIDDEN;
    this.#takesSubcommand = HAVE_SUBCOMMANDS.has(this.#program);
    return PATH.test(word) ? word : HIDDEN;
  }

  /** In `-pabc`, all but the first letter may be a value. */
  #option(word: string): string {
    const isWhole =
      this.#program === 'find'
        ? /^-[a-z]+$/.test(word)
        : (this.#handlesFiles || this.#program === 'git') && SWITCHES.test(word);
    const isName = !this.#isAfterOption || this.#handlesFiles || /^-(?:[a-zA-Z]|-[a-z][a-z-]*(?:=.*)?)$/.test(word);
    const name = isWhole ? word : (isName && /^--(?:[a-z][a-z\d-]*(?:=|$)|$)|^-[a-zA-Z]?/.exec(word)?.[0]) || '';
    return name === word ? name : name + HIDDEN;
  }

  #argument(word: string): string {
    const [, scheme, host, more] = ORIGIN.exec(word) ?? [];
    if (scheme) return `${scheme}${host}${more ? `/${HIDDEN}` : ''}`;
    const isModule = this.#previous === '-m' && RUN_MODULES.test(this.#program);
    if (isModule || (this.#previous === 'run' && PATH_PROGRAMS.has(word))) {
      this.#program = '';
      this.#previous = '';
      return this.#opening(word);
    }
    if (this.#takesSubcommand && (this.#isAfterOption ? USUAL_SUBCOMMANDS.has(word) : NAME.test(word))) {
      this.#takesSubcommand = HAVE_ANOTHER.has(word);
      return word;
    }
    if (!this.#isAfterOption) this.#takesSubcommand = false;
    if (this.#handlesFiles && COUNT.test(word)) {
      // `sed -n 1,9p` has no other script.
      this.#hasPattern ||= word.endsWith('p');
      return this.#hasPattern || /^-[ABCcmn]$/.test(this.#previous) || !SEARCH_PROGRAMS.has(this.#program)
        ? word
        : HIDDEN;
    }
    if (!PATH.test(word) && !SEARCH_PROGRAMS.has(this.#program)) return HIDDEN;
    if (SEARCH_PROGRAMS.has(this.#program)) return this.#isSearchedPath(word) ? word : HIDDEN;
    if (this.#handlesFiles && !this.#previous.startsWith('--')) return word;
    const takesPaths = this.#handlesFiles || PATH_PROGRAMS.has(this.#program);
    return PLAIN_PATH.test(word) && (takesPaths || !this.#isAfterOption) ? word : HIDDEN;
  }

  #isSearchedPath(word: string): boolean {
    const wasSeen = this.#hasPattern;
    // After any other option this may be its value, with the pattern still to come.
    const isPattern =
      this.#previous === '-e' || (!wasSeen && (!this.#isAfterOption || SEARCH_SWITCHES.test(this.#previous)));
    this.#hasPattern ||= isPattern && word !== '' && !/^(awk|jq)$/.test(this.#program);
    return !isPattern && PATH.test(word) && ((wasSeen && !this.#isAfterOption) || PLAIN_PATH.test(word));
  }
}

/** Programs, subcommands, paths and the names of options and variables. Each run of other values is one `…`. */
export function commandLabel(line: string): string {
  // A leading `cd` would make every command's label look the same.
  const text = line
    .slice(0, LONGEST)
    .replace(/^\s*cd \S+ *(&&|;|\n)\s*/, '')
    .replace(/[\\`]\r?\n(?=\s)|\\\r?\n/g, ' ');
  const kept: string[] = [];
  let [command, isRedirected] = [new Command(), false];
  const add = (word: string) => (kept.at(-1) === word && [HIDDEN, ';'].includes(word)) || kept.push(word);
  for (const { 0: word, groups = {} } of text.matchAll(TOKEN)) {
    if (groups.comment) continue;
    // What follows is data, or a nested command whose end cannot be told.
    if (word.endsWith('<<') || (/^(\$\(|[(`])$/.test(word) && kept.length)) {
      add(HIDDEN);
      break;
    }
    if (groups.operator) command = new Command();
    if (groups.operator || groups.redirect) add(word === '\n' ? ';' : word);
    else add(isRedirected ? (PATH.test(word) ? word : HIDDEN) : command.keep(word));
    isRedirected = Boolean(groups.redirect) && !word.includes('&');
  }
  return kept.join(' ').replace(/^(; )+|( ;)+$| (?=;)/g, '');
}

/** These only set the scene for the command that matters. */
const PREPARING = setOf('. cd echo export false for done fi mkdir printf pushd set sleep source test true [ } …');
const MOST_PROGRAMS = 2;

function programOf(step: string): string {
  const words = step.split(' ').filter((word) => !/^\w+=|^\($/.test(word));
  const start = words.findIndex((word) => !WRAPPERS.has(word) && word !== HIDDEN && !word.startsWith('-'));
  const [path = '', ...rest] = start < 0 ? [] : words.slice(start);
  const name = [path.slice(path.search(/[^/\\]*$/))];
  if (RUN_MODULES.test(name[0] ?? '') && rest[0] === '-m' && NAME.test(rest[1] ?? '')) return rest[1] as string;
  for (const word of HAVE_SUBCOMMANDS.has(name[0] ?? '') ? rest : []) {
    if (word.startsWith('-') || word === HIDDEN || (name.length === 1 && !NAME.test(word))) continue;
    if (!NAME.test(word)) break;
    name.push(word);
    if (!HAVE_ANOTHER.has(word) || name.length > 2) break;
  }
  return name.join(' ');
}

/** What a command's label runs, such as `git diff`, with no argument. Empty for a long chain, which no one name fits. */
export function commandName(label: string): string {
  const steps = label.split(/ && | \|\| |; /).map((step) => programOf(step.split(' | ')[0] ?? ''));
  const names = [...new Set(steps.filter((name) => name && !PREPARING.has(name)))];
  return names.length > MOST_PROGRAMS ? '' : names.join(' + ');
}
