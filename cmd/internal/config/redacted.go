package config

// RedactError hides the secrets in an error's text, and keeps its cause. It returns nil for nil.
func (s Secrets) RedactError(err error) error {
	if err == nil {
		return nil
	}
	return &redactedError{text: s.Redact(err.Error()), cause: err}
}

type redactedError struct {
	text  string
	cause error
}

func (e *redactedError) Error() string { return e.text }
func (e *redactedError) Unwrap() error { return e.cause }
