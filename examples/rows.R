# Analyse the weighted sample with R's survey package.
#
#     crawlsample estimate demo.yaml --rows rows.csv --json > result.json
#     Rscript rows.R rows.csv result.json

suppressMessages(library(survey))
files <- commandArgs(trailingOnly = TRUE)
rows <- read.csv(files[1], check.names = FALSE, colClasses = c(id = "character"))
scale <- jsonlite::read_json(files[2])$rows$scale

# For a second stage, take ~posts_weight and "^posts_rep_".
design <- svrepdesign(data = rows, weights = ~weight, repweights = "^rep_",
                      type = "other", scale = scale, rscales = 1, mse = TRUE)

print(svymean(~bot, design, na.rm = TRUE))
print(svyquantile(~followers, design, 0.5, na.rm = TRUE))
print(coef(summary(svyglm(bot ~ log1p(followers), design, family = quasibinomial()))), digits = 8)
