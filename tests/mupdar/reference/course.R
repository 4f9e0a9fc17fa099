# The course of d' and C by mgcv, from the writers' scores in a bundle. more_cases.py runs it.
suppressPackageStartupMessages(library(mgcv))
scores <- read.csv("results/course_scores.csv", stringsAsFactors = TRUE)
curves <- read.csv("results/course_curves.csv")[c("measure", "form", "l1", "x")]
fitted <- lapply(split(curves, curves[c("measure", "form")]), function(grid) {
  data <- droplevels(scores[scores$form == grid$form[1] & !is.na(scores$d_prime), ])
  data$y <- data[[grid$measure[1]]]
  model <- y ~ l1 + s(x, by = l1, bs = "cr", k = 5) + s(writer_id, bs = "re")
  # REML can have a second minimum at a straight line. mgcv starts from both sides, and the better fit counts.
  fits <- lapply(list(NULL, list(sp = c(1e4, 100, 1), scale = 0.3)), function(start)
    gam(model, data = data, method = "REML", in.out = start))
  fit <- fits[[which.min(sapply(fits, `[[`, "gcv.ubre"))]]
  p <- predict(fit, cbind(grid, writer_id = data$writer_id[1]), exclude = "s(writer_id)", se.fit = TRUE)
  cbind(grid, estimate = p$fit, se = p$se.fit, edf = summary(fit)$edf[match(grid$l1, levels(data$l1))])
})
dir.create("reproduced")
write.csv(do.call(rbind, fitted), "reproduced/course_curves.csv", row.names = FALSE)
