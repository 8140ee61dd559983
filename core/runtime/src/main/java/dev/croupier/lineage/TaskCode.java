package dev.croupier.lineage;

import java.io.Serializable;

/**
 * What every task of one stage runs. An executor decodes it once and may run it on several threads at a time.
 *
 * <p>A {@link dev.croupier.failure.JobFailure} fails the job at once. Whatever else it throws is classified by the
 * executor, which looks through the causes, and retried.
 */
public sealed interface TaskCode extends Serializable permits MapCode, ResultCode {}
