package dev.croupier.benchmarks;

import java.nio.file.Path;

/**
 * What the command line asks of every section.
 *
 * @param checkout the root of the repository
 * @param data where generated data is kept between runs, and where outputs and logs go
 * @param scale multiplies every size, and is 1 for the published figures
 * @param rounds the least number of times that each peer runs each job
 */
record Settings(Path checkout, Path data, double scale, int rounds) {}
