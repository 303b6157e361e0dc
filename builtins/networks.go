package builtins

import (
	"math/big"
	"net/netip"

	"yisp/value"
)

func networkBuiltins() []builtin {
	return []builtin{
		{
			Name:    "net.cidr-subnet",
			Params:  params{arg("PREFIX", value.Strings), arg("BITS", value.Ints), arg("N", value.Ints)},
			Doc:     "Returns subnet N of a network, with a prefix that is BITS longer.",
			Example: "!net.cidr-subnet [10.0.0.0/16, 8, 2]",
			Result:  "10.0.2.0/24",
			Run:     computeSubnet,
		},
		{
			Name:    "net.cidr-host",
			Params:  params{arg("PREFIX", value.Strings), arg("N", value.Ints)},
			Doc:     "Returns address N of a network. A negative N counts from the end.",
			Example: "!net.cidr-host [10.0.2.0/24, 5]",
			Result:  "10.0.2.5",
			Run:     computeHostAddress,
		},
	}
}

func computeSubnet(c call) (result, error) {
	network, err := parseNetwork(c)
	if err != nil {
		return fail(err)
	}
	freeBits := countHostBits(network)
	newBits := c.Args[1].Int()
	if newBits < 0 || newBits > int64(freeBits) {
		return fail(c.Errorf(1, "%s can be extended by 0 to %d bits, not %d", network, freeBits, newBits))
	}
	index := big.NewInt(c.Args[2].Int())
	if index.Sign() < 0 || index.BitLen() > int(newBits) {
		return fail(c.Errorf(2, "subnet %d does not fit in %d bits", index, newBits))
	}
	offset := new(big.Int).Lsh(index, uint(freeBits)-uint(newBits))
	subnet := netip.PrefixFrom(addressAt(network, offset), network.Bits()+int(newBits))
	return value.NewString(subnet.String()), nil
}

func computeHostAddress(c call) (result, error) {
	network, err := parseNetwork(c)
	if err != nil {
		return fail(err)
	}
	size := new(big.Int).Lsh(big.NewInt(1), uint(countHostBits(network)))
	offset := big.NewInt(c.Args[1].Int())
	if offset.Sign() < 0 {
		offset.Add(offset, size)
	}
	if offset.Sign() < 0 || offset.Cmp(size) >= 0 {
		return fail(c.Errorf(1, "%s has no address %d", network, c.Args[1].Int()))
	}
	return value.NewString(addressAt(network, offset).String()), nil
}

// parseNetwork reads the first argument, and clears the bits after its prefix.
func parseNetwork(c call) (netip.Prefix, error) {
	network, err := netip.ParsePrefix(c.Args[0].Str())
	if err != nil {
		return netip.Prefix{}, c.Errorf(0, "%s is not a CIDR block such as 10.0.0.0/16", c.Args[0].Describe())
	}
	return network.Masked(), nil
}

// countHostBits returns how many bits of an address come after the network's prefix.
func countHostBits(network netip.Prefix) int { return network.Addr().BitLen() - network.Bits() }

// addressAt returns the address that is offset after the network's first. It must be inside the network.
func addressAt(network netip.Prefix, offset *big.Int) netip.Addr {
	octets := network.Addr().AsSlice()
	sum := new(big.Int).SetBytes(octets)
	sum.Add(sum, offset)
	sum.FillBytes(octets)
	// The slice came from an address, so its length is valid.
	address, _ := netip.AddrFromSlice(octets)
	return address
}
