# A targetRunnerParallel that scores all the experiments of a racing step in one process.
swarmsmith_batch <- function(experiments, exec.target.runner, scenario, target.runner) {
  quoted <- function(word) shQuote(word, type = "sh")
  lines <- vapply(experiments, function(e) {
    # irace::buildCommandLine would take longer than the run.
    values <- unlist(e$configuration, use.names = FALSE)
    flags <- paste0(e$switches, values)[!is.na(values)]
    paste(c(e$id.configuration, e$id.instance, e$seed, quoted(e$instance), flags), collapse = " ")
  }, "")
  costs <- system2("swarmsmith-target-runner", "--batch", input = lines, stdout = TRUE)
  if (length(costs) != length(lines)) stop("swarmsmith-target-runner failed; its message is above")
  lapply(as.numeric(costs), function(cost) list(cost = cost, time = NA))
}
