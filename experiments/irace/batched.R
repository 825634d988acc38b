# A targetRunnerParallel that scores all the experiments of a racing step in one process, for irace 3.5 and 4.
# The dots take the target runner, whose argument has another name in each version.
swarmsmith_batch <- function(experiments, exec_target_runner, scenario, ...) {
  if (scenario$maxTime > 0) stop("swarmsmith-target-runner reports no times; set maxExperiments, not maxTime")
  before_4 <- utils::packageVersion("irace") < "4"
  ids <- if (before_4) c("id.configuration", "id.instance", "seed") else c("id_configuration", "id_instance", "seed")
  lines <- vapply(experiments, function(e) {
    switches <- if (before_4) e$switches else scenario$parameters$switches[names(e$configuration)]
    # irace::buildCommandLine would take longer than the run.
    values <- unlist(e$configuration, use.names = FALSE)
    flags <- paste0(switches, values)[!is.na(values)]
    paste(c(vapply(e[ids], format, "", scientific = FALSE), shQuote(e$instance, type = "sh"), flags), collapse = " ")
  }, "")
  costs <- system2("swarmsmith-target-runner", "--batch", input = lines, stdout = TRUE)
  if (length(costs) != length(lines)) stop("swarmsmith-target-runner failed; its message is above")
  lapply(as.numeric(costs), function(cost) list(cost = cost, time = NA))
}
