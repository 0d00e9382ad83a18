package standin

import (
	"encoding/json"
	"net/http"
	"time"

	"github.com/crawlsample/crawlsample/adapters/adaptertest"
)

// export serves the PLC directory's log. Between the operations that create DIDs
// stand others that update the first account's, and some numbers are unused.
func (b bluesky) export(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/jsonlines")
	last, left := int64(number(r, "after", 0)), min(number(r, "count", 1000), 1000)
	lines := json.NewEncoder(w)
	write := func(seq int64, i int, prev *string) {
		if left--; left >= 0 {
			_ = lines.Encode(object{ // fails only when the client has left
				"type": "sequenced_op", "seq": seq, "did": DID(i), "cid": "bafyreia", "createdAt": time.Unix(1.7e9+seq, 0).UTC(),
				"operation": object{"type": "plc_operation", "prev": prev, "alsoKnownAs": []string{"at://" + adaptertest.Handle(i) + ".test"}},
			})
		}
	}
	for seq, i := range b.signups(last) {
		for last++; last < seq && i > 0; last++ {
			if last%5 != 0 {
				write(last, 0, new("bafyreia"))
			}
		}
		if write(seq, i, nil); left <= 0 {
			return
		}
		last = seq
	}
}
