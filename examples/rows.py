"""Analyse the weighted sample with pandas and statsmodels.

    crawlsample estimate demo.yaml --rows rows.csv --json > result.json
    python3 rows.py rows.csv result.json
"""

import json
import sys

import numpy as np
import pandas as pd
import statsmodels.api as sm

rows = pd.read_csv(sys.argv[1], dtype={"id": str}).dropna(subset=["bot", "followers"])
with open(sys.argv[2], encoding="utf-8") as file:
    scale = json.load(file)["rows"]["scale"]


def estimate(statistic, stage=""):
    """Give a statistic of the weights with its standard error. A second stage is "posts_"."""
    value = statistic(rows[stage + "weight"])
    replicates = [statistic(weights) for _, weights in rows.filter(regex=rf"^{stage}rep_\d+$").items()]
    return pd.DataFrame({"value": value, "se": np.sqrt(scale * sum((r - value) ** 2 for r in replicates))})


def share(weights):
    return pd.Series({"bot": np.average(rows["bot"], weights=weights)})


def logistic(weights):
    terms = sm.add_constant(np.log1p(rows["followers"]))
    return sm.GLM(rows["bot"].astype(float), terms, sm.families.Binomial(), freq_weights=weights).fit().params


print(pd.concat([estimate(share), estimate(logistic)]).to_string(float_format="%.8f"))
