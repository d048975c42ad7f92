// Package access holds what explain, audit and diff show: what agents may do
// for one request, for all of them, and across a change. The proofs behind it
// are in the packages policy and prove.
package access
