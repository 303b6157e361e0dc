// Package testbed finds and starts the real programs that tests and generators use.
package testbed

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// Cluster is a kube-apiserver with its etcd, both on loopback.
type Cluster struct {
	Kubeconfig string // references only this server
	dir        string
	url, token string
	client     *http.Client
	servers    []*exec.Cmd
}

// StartCluster starts a cluster whose API server also gets flags, and waits until it is ready.
func StartCluster(ctx context.Context, flags ...string) (*Cluster, error) {
	dir, err := os.MkdirTemp("", "yisp-cluster-")
	if err != nil {
		return nil, err
	}
	c := &Cluster{Kubeconfig: filepath.Join(dir, "kubeconfig"), dir: dir}
	if err := c.startServers(ctx, flags); err != nil {
		c.Stop()
		return nil, err
	}
	return c, nil
}

func (c *Cluster) startServers(ctx context.Context, flags []string) error {
	ports, err := findFreePorts(3)
	if err != nil {
		return err
	}
	etcdURL := fmt.Sprint("http://127.0.0.1:", ports[0])
	peerURL := fmt.Sprint("http://127.0.0.1:", ports[1])
	serverURL := fmt.Sprint("https://127.0.0.1:", ports[2])
	c.url = serverURL
	// The server is our own, on loopback, and has a self-signed certificate.
	c.client = &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}}
	if err := c.writeCredentials(serverURL); err != nil {
		return err
	}
	etcdFlags := []string{
		"--data-dir=etcd",
		"--listen-client-urls=" + etcdURL,
		"--advertise-client-urls=" + etcdURL,
		"--listen-peer-urls=" + peerURL,
		"--initial-advertise-peer-urls=" + peerURL,
		"--initial-cluster=default=" + peerURL,
	}
	if err := c.startServer("etcd", etcdFlags...); err != nil {
		return err
	}
	serverFlags := []string{
		"--etcd-servers=" + etcdURL,
		"--bind-address=127.0.0.1",
		"--advertise-address=127.0.0.1",
		fmt.Sprint("--secure-port=", ports[2]),
		"--endpoint-reconciler-type=none",
		"--cert-dir=certs",
		"--service-cluster-ip-range=10.0.0.0/24",
		"--service-account-issuer=" + serverURL,
		"--service-account-key-file=sa.key",
		"--service-account-signing-key-file=sa.key",
		"--token-auth-file=tokens.csv",
		"--authorization-mode=RBAC",
		"--allow-privileged=true",
		"--disable-admission-plugins=ServiceAccount",
	}
	if err := c.startServer("kube-apiserver", append(serverFlags, flags...)...); err != nil {
		return err
	}
	return c.waitUntilReady(ctx)
}

func (c *Cluster) waitUntilReady(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	for !c.isReady(ctx) {
		select {
		case <-time.After(300 * time.Millisecond):
		case <-ctx.Done():
			log, _ := os.ReadFile(filepath.Join(c.dir, "kube-apiserver.log")) // The log only adds to the message.
			tail := log[max(0, len(log)-2000):]
			return fmt.Errorf("kube-apiserver did not become ready: %w\n%s", ctx.Err(), tail)
		}
	}
	return nil
}

// isReady also requests the default namespace, which the server may create only after it reports readiness.
func (c *Cluster) isReady(ctx context.Context) bool {
	for _, path := range []string{"/readyz", "/api/v1/namespaces/default"} {
		if status, _, err := c.Request(ctx, http.MethodGet, path, nil); err != nil || status != http.StatusOK {
			return false
		}
	}
	return true
}

// Request sends the JSON body to path, and returns the status code and the body of the response. That costs far less
// than starting kubectl.
func (c *Cluster) Request(ctx context.Context, method, path string, body []byte) (int, []byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, c.url+path, bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Authorization", "Bearer "+c.token)
	request.Header.Set("Content-Type", "application/json")
	response, err := c.client.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	responseBody, err := io.ReadAll(response.Body)
	return response.StatusCode, responseBody, err
}

// findFreePorts returns n distinct loopback ports. It keeps each one open until it has them all.
func findFreePorts(n int) (ports []int, err error) {
	for range n {
		l, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
		if err != nil {
			return nil, err
		}
		defer l.Close()
		if address, ok := l.Addr().(*net.TCPAddr); ok {
			ports = append(ports, address.Port)
		}
	}
	return ports, nil
}

func (c *Cluster) writeCredentials(server string) error {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		return err
	}
	signingKey := pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})
	c.token = rand.Text()
	return errors.Join(
		os.WriteFile(filepath.Join(c.dir, "sa.key"), signingKey, 0o600),
		os.WriteFile(filepath.Join(c.dir, "tokens.csv"), []byte(c.token+",admin,1,system:masters\n"), 0o600),
		os.WriteFile(c.Kubeconfig, fmt.Appendf(nil, kubeconfigFormat, server, c.token), 0o600),
	)
}

const kubeconfigFormat = `apiVersion: v1
kind: Config
current-context: test
clusters: [{name: test, cluster: {server: %q, insecure-skip-tls-verify: true}}]
users: [{name: admin, user: {token: %q}}]
contexts: [{name: test, context: {cluster: test, user: admin}}]
`

func (c *Cluster) startServer(name string, args ...string) error {
	log, err := os.Create(filepath.Join(c.dir, name+".log"))
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := exec.Command(name, args...)
	cmd.Dir = c.dir
	cmd.Stdout = log
	cmd.Stderr = log
	cmd.SysProcAttr = newKillOnExitAttr()
	if err := cmd.Start(); err != nil {
		return err
	}
	c.servers = append(c.servers, cmd)
	return nil
}

// Kubectl returns a command that talks to this cluster.
func (c *Cluster) Kubectl(ctx context.Context, args ...string) *exec.Cmd {
	flags := []string{"--kubeconfig=" + c.Kubeconfig, "--cache-dir=" + filepath.Join(c.dir, "cache")}
	return exec.CommandContext(ctx, "kubectl", append(flags, args...)...)
}

// Stop kills the servers and removes their files.
func (c *Cluster) Stop() {
	for _, server := range c.servers {
		_ = server.Process.Kill() // It may have exited already.
		_ = server.Wait()         // This only reports that it was killed.
	}
	os.RemoveAll(c.dir)
}
