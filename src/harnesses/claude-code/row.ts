/** The fields of a transcript's row that the scanner reads, and so all that an abridged row has to have. */
export type Row = {
  readonly [Key in
    | 'type'
    | 'subtype'
    | 'uuid'
    | 'parentUuid'
    | 'isSidechain'
    | 'agentId'
    | 'sessionId'
    | 'cwd'
    | 'version'
    | 'gitBranch'
    | 'timestamp'
    | 'message'
    | 'requestId'
    | 'requestRef'
    | 'requestedModel'
    | 'effort'
    | 'promptCacheRequested'
    | 'forkedFrom'
    | 'attachment'
    | 'rendered']?: unknown;
};
