"""A classifier for crawlsample: does an account favour nuclear power?

It reads one account per line and writes one answer per line, both as JSON.
Replace judge() with a call to your own model. If that call fails, answer
{"error": "the cause"}, and the account is asked about again in the next run.
"""

import json
import re
import sys

FOR = re.compile(r"\b(build|need|more|yes|clean|support)", re.IGNORECASE)
AGAINST = re.compile(r"\b(no|not|never|stop|against|waste)\b", re.IGNORECASE)


def judge(account):
    posts = account.get("posts")
    if posts is None:  # The feed could not be read, so there is no answer.
        return {"on_topic": None, "favours": None}
    texts = [post["text"] for post in posts if "nuclear" in post["text"].lower()]
    score = sum(len(FOR.findall(text)) - len(AGAINST.findall(text)) for text in texts)
    return {"on_topic": bool(texts), "favours": score > 0}


for line in sys.stdin.buffer:
    account = json.loads(line)
    # With the id, answers may come in any order. Without the flush they would wait in a buffer.
    print(json.dumps({"id": account["id"], **judge(account)}), flush=True)
