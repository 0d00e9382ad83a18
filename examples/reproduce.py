"""Recompute each estimate and its 95% interval from a deposit file.

    python3 reproduce.py deposit.csv

The file comes from `crawlsample estimate --deposit`. This needs pandas and SciPy.
"""

import sys

import numpy as np
import pandas as pd
from scipy import stats


def reproduce(rows):
    first = rows.iloc[0]
    weights = rows.filter(regex=r"^(weight|rep_\d+)$").dropna(axis="columns")
    theta = weights.mul(rows["value"], axis="index").sum()
    if first["kind"] != "size":
        theta /= weights.sum()
    value, replicates = theta["weight"], theta.drop("weight")
    variance = first["scale"] * ((replicates - value) ** 2).sum()
    if replicates.empty:  # A full count has no sampling error.
        return value, value, value
    t = stats.t.ppf(0.975, len(replicates) - 1)
    half = t * np.sqrt(variance)
    if first["kind"] == "size":
        size = max(value, first["seen"])  # No fewer than the crawl has seen.
        return size, max(value / np.exp(half / value), first["seen"]), size * np.exp(1.25 * half / value + first["unseen"])
    if first["kind"] != "fraction" and rows["value"].min() >= 0:
        return value, value / np.exp(half / value + first["unseen"] / 2), value * np.exp(1.25 * half / value)
    if first["kind"] != "fraction":
        return value, value - half, value + half
    # Wilson's interval at the effective sample size. With few cases the replicates
    # overstate that size, and effective_n caps it.
    p = np.clip(value, 0, 1)
    n = min(p * (1 - p) / variance if variance > 0 else np.inf, first["effective_n"])
    centre = (p + t**2 / (2 * n)) / (1 + t**2 / n)
    half = t * np.sqrt(p * (1 - p) / n + t**2 / (4 * n**2)) / (1 + t**2 / n)
    return p, centre - half, centre + half


names = ["kind", "expr", "where", "group"]
deposit = pd.read_csv(sys.argv[1], converters=dict.fromkeys(names, str))
table = [[*rows.iloc[0][names], *reproduce(rows)] for _, rows in deposit.groupby("estimate")]
pd.DataFrame(table, columns=[*names, "value", "low", "high"]).to_csv(sys.stdout, index=False)
