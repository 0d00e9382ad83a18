package table

import (
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/crawlsample/crawlsample/internal/datafile"
)

func isParquet(f *datafile.File) bool { return strings.HasPrefix(f.Start, "PAR1\x15") }

// parquetRows yields the names of a Parquet file's columns, and then its rows.
// The items of a list are joined by bars.
func parquetRows(content *io.SectionReader) grid {
	return func(yield func([]string, error) bool) {
		if err := readParquet(content, func(cells []string) bool { return yield(cells, nil) }); err != nil {
			yield(nil, fmt.Errorf("the Parquet file is damaged, or of a kind that is not read: %w", err))
		}
	}
}

func readParquet(content *io.SectionReader, yield func([]string) bool) (err error) {
	defer func() { // The library panics on some damage.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	file, err := parquet.OpenFile(content, content.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return err
	}
	var cells []string
	var formats []func(parquet.Value) string
	for _, path := range file.Schema().Columns() {
		leaf, _ := file.Schema().Lookup(path...)
		if leaf.MaxRepetitionLevel > 0 {
			path = path[:1]
		}
		cells, formats = append(cells, strings.Join(path, "_")), append(formats, parquetFormat(leaf.Node.Type()))
	}
	reader := parquet.NewReader(file)
	defer reader.Close()
	for batch, more := make([]parquet.Row, 256), yield(cells); more; {
		count, err := reader.ReadRows(batch)
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		for _, row := range batch[:count] {
			clear(cells)
			for _, value := range row {
				if i := value.Column(); !value.IsNull() {
					if cells[i] != "" {
						cells[i] += " | "
					}
					cells[i] += formats[i](value)
				}
			}
			if !yield(cells) {
				return nil
			}
		}
		more = err == nil
	}
	return nil
}

// parquetFormat returns how to write the values of a type.
func parquetFormat(t parquet.Type) func(parquet.Value) string {
	date := func(when time.Time) string { return when.UTC().Format(time.RFC3339Nano) }
	if t.Kind() == parquet.Int96 { // Spark's nanoseconds and Julian day
		const julianEpoch = 2_440_588
		return func(v parquet.Value) string {
			return date(time.Unix((int64(v.Int96()[2])-julianEpoch)*24*60*60, v.Int96().Int64()))
		}
	}
	if t.LogicalType() == nil {
		return plainText
	}
	switch logical := t.LogicalType().Value.(type) {
	case *format.DateType:
		return func(v parquet.Value) string { return date(time.Unix(0, 0).UTC().AddDate(0, 0, int(v.Int32()))) }
	case *format.TimestampType:
		unit := logical.Unit.Value.Duration()
		perSecond := int64(time.Second / unit)
		return func(v parquet.Value) string {
			return date(time.Unix(v.Int64()/perSecond, v.Int64()%perSecond*int64(unit)))
		}
	case *format.DecimalType:
		return func(v parquet.Value) string { return decimalText(v, logical.Scale) }
	case *format.IntType:
		if !logical.IsSigned {
			return func(v parquet.Value) string { return strconv.FormatUint(v.Uint64()&(1<<uint8(logical.BitWidth)-1), 10) }
		}
	}
	return plainText
}

func decimalText(v parquet.Value, scale int32) string {
	var digits big.Int
	switch v.Kind() {
	case parquet.Int32, parquet.Int64:
		digits.SetInt64(v.Int64())
	default: // two's complement
		if raw := v.ByteArray(); digits.SetBytes(raw).BitLen() == 8*len(raw) {
			digits.Sub(&digits, new(big.Int).Lsh(big.NewInt(1), uint(8*len(raw))))
		}
	}
	if scale == 0 {
		return digits.String()
	}
	return fmt.Sprintf("%se%d", &digits, -scale)
}

func plainText(v parquet.Value) string {
	switch v.Kind() {
	case parquet.Float:
		return strconv.FormatFloat(float64(v.Float()), 'f', -1, 32)
	case parquet.Double:
		if math.Abs(v.Double()) >= 1<<53 { // The exponent shows that an id has lost digits.
			return strconv.FormatFloat(v.Double(), 'e', -1, 64)
		}
		return strconv.FormatFloat(v.Double(), 'f', -1, 64)
	case parquet.ByteArray, parquet.FixedLenByteArray:
		if !utf8.Valid(v.ByteArray()) {
			return hex.EncodeToString(v.ByteArray())
		}
	default:
	}
	return v.String()
}
