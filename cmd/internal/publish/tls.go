package publish

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
)

// tlsConfig trusts the certificates in caFile or, without one, the system's.
func tlsConfig(caFile string) (*tls.Config, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if caFile == "" {
		return config, nil
	}
	pem, err := os.ReadFile(caFile)
	if err != nil {
		return nil, fmt.Errorf("reading the trusted certificates: %w", err)
	}
	config.RootCAs = x509.NewCertPool()
	if !config.RootCAs.AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("%s holds no certificate in PEM form", caFile)
	}
	return config, nil
}

// adviseOnCertificate adds a hint to err if it is about an untrusted certificate.
func adviseOnCertificate(err error) error {
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); !ok {
		return err
	}
	if _, ok := errors.AsType[x509.HostnameError](err); ok {
		return advise(err, "use a host name that the certificate lists; on shared hosting that is often the provider's name for the server")
	}
	if invalid, ok := errors.AsType[x509.CertificateInvalidError](err); ok && invalid.Reason == x509.Expired {
		return advise(err, "check this machine's clock, then ask the server's owner to renew the certificate")
	}
	return advise(err, "to trust this server, get its certificate or its authority's from the owner as a PEM file, and add ca=FILE to the address's options")
}
