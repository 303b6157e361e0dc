package lsp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/sourcegraph/jsonrpc2"
)

// errMalformed marks a message that was read completely and is invalid.
var errMalformed = errors.New("malformed message")

// A errorRecoveringStream responds to a malformed message with an error and continues. The library would disconnect.
type errorRecoveringStream struct{ jsonrpc2.ObjectStream }

func newMessageStream(in io.Reader, out io.Writer) jsonrpc2.ObjectStream {
	return errorRecoveringStream{jsonrpc2.NewBufferedStream(pipePair{Reader: in, Writer: out}, errorRecoveringCodec{})}
}

func (s errorRecoveringStream) ReadObject(message any) error {
	// The protocol requires a null id here, which the library's Response cannot represent.
	const response = `{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"the message is not JSON-RPC"}}`
	for {
		err := s.ObjectStream.ReadObject(message)
		if !errors.Is(err, errMalformed) {
			return err
		}
		if err := s.WriteObject(json.RawMessage(response)); err != nil {
			return err
		}
	}
}

// A errorRecoveringCodec always reads a whole message, so that the next one can be found.
type errorRecoveringCodec struct{ jsonrpc2.VSCodeObjectCodec }

func (errorRecoveringCodec) ReadObject(in *bufio.Reader, message any) error {
	length, err := readHeader(in)
	if err != nil {
		return err
	}
	var body bytes.Buffer // It grows with the data received, regardless of the declared length.
	if _, err := io.CopyN(&body, in, length); err != nil {
		return err
	}
	if json.Unmarshal(body.Bytes(), message) != nil {
		return errMalformed
	}
	return nil
}

// readHeader consumes the next header, and returns its Content-Length, or 0. The field need not start its line, since
// the remainder of a message with a wrong length may precede it.
func readHeader(in *bufio.Reader) (length int64, err error) {
	const field = "content-length:"
	started := false
	for {
		line, err := in.ReadString('\n')
		if err != nil {
			return 0, err
		}
		line = strings.ToLower(strings.TrimSpace(line))
		if line == "" && started {
			return length, nil
		}
		started = started || line != ""
		if index := strings.LastIndex(line, field); index >= 0 {
			// With an invalid or implausible length, the body is skipped as a header.
			length = 0
			if parsed, err := strconv.ParseInt(strings.TrimSpace(line[index+len(field):]), 10, 32); err == nil {
				length = max(0, parsed)
			}
		}
	}
}
