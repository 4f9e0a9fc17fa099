# Refits the main tables of this MuPDAR run, writes them to reproduced/ and compares them with results/.
# Run it in the bundle's folder: Rscript reproduce.R
suppressPackageStartupMessages({ library(nnet); library(lmerTest); library(jsonlite) })
DECAY <- 0.1
thesis <- read_json("options.json")$preset == "thesis"
model <- read_json("model/levels.json", simplifyVector = TRUE)
about <- model$columns
rows <- read.csv("model/rows.csv")

# Predictors are x1, x2, ... and covariates z1, ...; a numeric predictor's bands only describe it.
X <- grep("^x", names(about), value = TRUE)
FORMS <- about$form$levels
bands <- rows[X]
for (name in names(about)) {
  rows[[name]] <- if (about[[name]]$numeric) rows[[paste0(name, "_standardised")]] else
    factor(rows[[name]], seq_along(about[[name]]$levels))
}
natives <- rows[rows$native == 1, ]
learners <- rows[rows$native == 0, ]
bands <- bands[rows$native == 0, , drop = FALSE]
term_names <- function(terms) sapply(strsplit(terms, ":"), function(parts)
  paste(sapply(about[parts], `[[`, "name"), collapse = ":"))

dir.create("reproduced", showWarnings = FALSE)
agreed <- TRUE
keep <- function(name, table, keys = NULL, tolerance = 1e-3) {
  write.csv(table, file.path("reproduced", paste0(name, ".csv")), row.names = FALSE, na = "", fileEncoding = "UTF-8")
  theirs <- read.csv(file.path("results", paste0(name, ".csv")), check.names = FALSE, encoding = "UTF-8",
                     colClasses = "character", na.strings = character())
  if (!nrow(theirs)) return(cat(sprintf("%-22s npcoder has no such figures; see its notes\n", name)))
  if (length(keys)) { # npcoder puts an apostrophe before text that a spreadsheet would run
    key <- function(t) do.call(paste, lapply(t[keys], function(x) sub("^'(?=[-=+@])", "", x, perl = TRUE)))
    theirs <- theirs[match(key(table), key(theirs)), ]
  }
  gaps <- unlist(lapply(setdiff(names(table), keys), function(column) {
    ours <- table[[column]]
    if (is.numeric(ours)) abs(ours - as.numeric(theirs[[column]])) / pmax(1, abs(ours))
  }))
  close <- max(gaps, na.rm = TRUE) < tolerance
  agreed <<- agreed && close
  cat(sprintf("%-22s %7d figures, largest difference %.1e  %s\n", name, sum(!is.na(gaps)),
              max(gaps, na.rm = TRUE), if (close) "ok" else "DIFFERENT"))
}

# ---- R1: what would a native writer choose? ----
one_hot <- function(data) do.call(cbind, lapply(data[X], function(x) if (is.factor(x)) class.ind(x) else x))
fit_r1 <- function(data, penalised = !thesis) {
  seen <- which(table(data$form) > 0)
  columns <- function(new) if (penalised) one_hot(new) else model.matrix(reformulate(X), new)[, -1, drop = FALSE]
  x <- columns(data)
  fit <- nnet(x, class.ind(data$form)[, seen], size = 0, skip = TRUE, softmax = TRUE, rang = 0, MaxNWts = 1e6,
              decay = rep(c(0, rep(DECAY * penalised, ncol(x))), length(seen)),
              mask = rep(penalised | seq_along(seen) > 1, each = ncol(x) + 1), # as multinom() does
              maxit = 10000, reltol = 1e-15, trace = FALSE)
  function(new) {
    p <- matrix(0, nrow(new), length(FORMS))
    p[, seen] <- predict(fit, columns(new))
    p
  }
}
best <- function(p) max.col(p, "first")
chosen <- function(p, data) p[cbind(seq_len(nrow(p)), as.integer(data$form))]
accuracy <- function(p, data) mean(best(p) == as.integer(data$form))
auc <- function(score, is) (mean(rank(score)[is]) - (sum(is) + 1) / 2) / sum(!is)

r1 <- fit_r1(natives)
p <- r1(natives)
cluster <- if (max(natives$writer) > 1) natives$writer else seq_len(nrow(natives))
fold <- ((if (thesis) seq_len(nrow(natives)) else cluster) - 1) %% 5
folds <- sapply(sort(unique(fold)), function(k)
  accuracy(fit_r1(natives[fold != k, ])(natives[fold == k, ]), natives[fold == k, ]))
loglik <- sum(log(chosen(p, natives)))
keep("r1_fit", data.frame(
  loglik, mcfadden_r2 = 1 - loglik / sum(log(prop.table(table(natives$form))[natives$form])),
  accuracy = accuracy(p, natives),
  c = mean(sapply(unique(as.integer(natives$form)), function(k) auc(p[, k], natives$form == k)))
))
# Without a penalty, a fold that lacks a combination leaves a few predictions to the optimiser's path.
keep("r1_folds", data.frame(accuracy = folds), tolerance = if (thesis) 0.02 else 1e-3)

p <- r1(learners)
learners$mismatch <- as.integer(best(p) != as.integer(learners$form))
learners$deviation <- learners$mismatch * (0.5 - chosen(p, learners))
keep("predictions", cbind(data.frame(predicted = FORMS[best(p)], deviation = learners$deviation),
                          setNames(as.data.frame(p), paste0("p_", FORMS))))

# ---- Overuse and underuse, always from the penalised R1 ----
if (thesis) r1 <- fit_r1(natives, penalised = TRUE)
K <- which(table(natives$form) > 0)
x <- cbind(1, one_hot(natives))
p <- r1(natives)
block <- function(a, b) crossprod(x, x * p[, a] * ((a == b) - p[, b]))
intercept <- rep(seq_len(ncol(x)) == 1, length(K))
hessian <- do.call(rbind, lapply(K, function(a) do.call(cbind, lapply(K, block, a = a)))) +
  diag(2 * DECAY * !intercept) + outer(intercept, intercept)
scores <- rowsum(do.call(cbind, lapply(K, function(a) x * ((natives$form == a) - p[, a]))), cluster)
influence <- scale(scores, scale = FALSE) %*% solve(hessian)
clustered <- function(sums) sum(sums^2) * length(sums) / (length(sums) - 1)
x <- cbind(1, one_hot(learners))
p <- r1(learners)
cell <- function(focal, i, k) {
  error <- (learners$form[i] == k) - p[i, k]
  by_writer <- rowsum(error - mean(error), learners$writer[i]) / length(i)
  slope <- sapply(K, function(a) colMeans(x[i, , drop = FALSE] * p[i, k] * ((a == k) - p[i, a])))
  se <- if (length(by_writer) > 1) sqrt(clustered(by_writer) + clustered(influence %*% c(slope))) else NA
  data.frame(predictor = about[[focal]]$name, level = about[[focal]]$levels[bands[i[1], focal]],
             l1 = about$group$levels[learners$group[i[1]]], form = FORMS[k], n = length(i),
             excess = mean(error), se, p = 2 * pt(-abs(mean(error) / se), length(by_writer) - 1))
}
cells <- lapply(X, function(focal)
  lapply(split(seq_len(nrow(x)), list(bands[[focal]], learners$group), drop = TRUE), function(i)
    do.call(rbind, lapply(seq_along(FORMS), cell, focal = focal, i = i))))
keep("excess_use", do.call(rbind, unname(unlist(cells, recursive = FALSE))), c("predictor", "level", "l1", "form"))

# ---- R2: where do the mismatches fall? Groups with a single writer stay out. ----
writers <- tapply(learners$writer, learners$group, function(ids) length(unique(ids)))
data <- droplevels(learners[writers[learners$group] > 1, ])
varying <- function(names) Filter(function(name) !is.factor(data[[name]]) || nlevels(data[[name]]) > 1, names)
crossed <- function(...) { # each argument's variables, crossed with those of the others
  sums <- sapply(Filter(length, lapply(list(...), varying)), paste, collapse = " + ")
  paste0("(", sums, ")", collapse = " * ")
}
FIXED <- c(main = "1", form = crossed("form", c("group", X)), l1 = crossed("group", c("form", X)),
           full = crossed("form", "group", X))
FIXED[] <- paste(crossed(c("form", "group", X, grep("^z", names(about), value = TRUE))), "+", FIXED)
formula_of <- function(y, fixed) as.formula(paste(y, "~", fixed, if (model$has_writers) "+ (1 | writer)"))
fit_r2 <- function(fixed, REML) suppressMessages(
  if (model$has_writers) lmer(formula_of("deviation", fixed), data, REML = REML)
  else lm(formula_of("deviation", fixed), data))
estimates <- function(fit) na.omit(if (model$has_writers) fixef(fit) else coef(fit))
covariance <- function(fit) as.matrix(vcov(fit))[names(estimates(fit)), names(estimates(fit))]
design_of <- function(fit) model.matrix(delete.response(terms(fit)), data) # nothing dropped
f_test <- function(fit, L) {
  if (model$has_writers) return(unlist(contestMD(fit, L)[c("DenDF", "F value", "Pr(>F)")]))
  f <- drop(t(L %*% estimates(fit)) %*% solve(L %*% covariance(fit) %*% t(L), L %*% estimates(fit))) / nrow(L)
  c(df.residual(fit), f, pf(f, nrow(L), df.residual(fit), lower.tail = FALSE))
}
# Type II by column spaces, so that neither coding nor the order of terms can change a test.
type2 <- function(fit) {
  x <- design_of(fit)
  decomposition <- qr(x)
  r <- qr.R(decomposition)[seq_len(decomposition$rank), order(decomposition$pivot)]
  colnames(r) <- colnames(x)
  has <- attr(terms(fit), "factors") > 0
  do.call(rbind, lapply(seq_len(ncol(has)), function(t) {
    others <- which(!attr(x, "assign") %in% which(colSums(has[has[, t], , drop = FALSE]) == sum(has[, t])))
    q <- qr(r[, c(others, which(attr(x, "assign") == t))])
    added <- which(q$pivot[seq_len(q$rank)] > length(others))
    test <- if (!length(added)) rep(NA, 3) else
      f_test(fit, crossprod(qr.qy(q, diag(nrow(r))[, added, drop = FALSE]), r[, names(estimates(fit))]))
    data.frame(term = term_names(colnames(has)[t]), num_df = length(added), den_df = test[[1]], f = test[[2]], p = test[[3]])
  }))
}
# Fox and Monette's generalised variance inflation factor.
inflation <- function(fit) {
  x <- design_of(fit)
  owner <- attr(x, "assign")[match(names(estimates(fit)), colnames(x))][-1]
  R <- cov2cor(covariance(fit)[-1, -1, drop = FALSE])
  part <- function(own) det(R[own, own, drop = FALSE])
  data.frame(term = term_names(attr(terms(fit), "term.labels")[unique(owner)]),
             gvif = sapply(unique(owner), function(t) part(owner == t) * part(owner != t) / det(R)))
}

if (nrow(read.csv("results/r2_fit.csv"))) {
  fits <- lapply(FIXED, fit_r2, REML = FALSE)
  keep("r2_candidates", data.frame(model = names(fits), rank = lengths(lapply(fits, estimates)),
                                   loglik = sapply(fits, logLik), aic = sapply(fits, AIC), bic = sapply(fits, BIC)), "model")
  keep("r2_vif", inflation(fits$main), "term")
  full <- fit_r2(FIXED[["full"]], REML = TRUE)
  keep(if (thesis) "r2_tests_type2" else "r2_tests", type2(full), "term", tolerance = 5e-3)
  if (thesis && model$has_writers) {
    tests <- suppressMessages(anova(full, type = 3))
    keep("r2_tests", data.frame(term = term_names(rownames(tests)), num_df = tests$NumDF, den_df = tests$DenDF,
                                f = tests$`F value`, p = tests$`Pr(>F)`), "term", tolerance = 5e-3)
  }
  mismatch <- formula_of("mismatch", FIXED[["main"]])
  fit <- suppressMessages(if (!model$has_writers) glm(mismatch, binomial, data) else glmer(
    mismatch, data, binomial, control = glmerControl("bobyqa", calc.derivs = FALSE, optCtrl = list(maxfun = 1e5))))
  keep("approach1_fit", data.frame(loglik = as.numeric(logLik(fit)), aic = AIC(fit)))
} else cat("The full R2 model was not fitted in this run; results/summary.json says why.\n")

cat(if (agreed) "R agrees with npcoder.\n" else "R and npcoder differ in the tables marked above.\n")
quit(status = as.integer(!agreed))
