# Computes a result's figures from --rows with the survey package, as CSV on stdout.
suppressMessages(library(survey))
args <- commandArgs(trailingOnly = TRUE)
rows <- read.csv(args[1], check.names = FALSE)
result <- jsonlite::read_json(args[2])

design <- function(weight) {
  replicates <- rows[paste0(sub("weight$", "rep_", weight), seq_len(result$rows$replicates))]
  svrepdesign(data = rows, weights = rows[[weight]], repweights = replicates,
              type = "other", scale = result$rows$scale, rscales = 1, mse = TRUE)
}

# Given known shares, the survey package rakes these rows itself.
raked <- function(d) {
  if (length(args) < 3) return(d)
  shares <- read.csv(args[3], colClasses = "character")
  fields <- unique(shares$field)
  margins <- lapply(fields, function(field) {
    known <- shares[shares$field == field, ]
    setNames(data.frame(type.convert(known$value, as.is = TRUE), as.numeric(known$share)), c(field, "Freq"))
  })
  rake(d, lapply(fields, reformulate), margins, control = list(maxit = 200, epsilon = 1e-12))
}

designs <- list()
for (row in result$estimates) {
  if (is.null(row$weights) || row$kind == "size") next
  if (is.null(designs[[row$weights]])) designs[[row$weights]] <- raked(design(row$weights))
  d <- designs[[row$weights]]
  answer <- rows[[row$expr]]
  if (row$kind == "top") answer <- answer == row$group
  inside <- !is.na(answer) & rows[[row$weights]] > 0
  if (!is.null(row$where)) inside <- inside & rows[[row$where]] %in% 1
  if (!is.null(row$group) && row$kind != "top") inside <- inside & rows[[result$by]] == row$group
  d$variables$y <- as.numeric(answer)
  d <- d[inside, ]
  if (row$kind == "quantile") {
    cat(coef(suppressWarnings(svyquantile(~y, d, row$q, ci = FALSE))), 0, sep = ",")
  } else {
    e <- svymean(~y, d)
    cat(sprintf("%.15g", c(coef(e), SE(e))), sep = ",")
  }
  cat("\n")
}
