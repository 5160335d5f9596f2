package dns

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/zonegate/zonegate/api/v1alpha1"
)

// place is a set of clients: a subnet, a subdivision with its country, a country or a continent. The zero place
// is every client.
type place struct {
	subnet                          netip.Prefix
	continent, country, subdivision string
}

func (p place) String() string {
	switch {
	case p.subnet.IsValid():
		return p.subnet.String()
	case p.subdivision != "":
		return strings.ToLower("subdivision-" + p.country + "-" + p.subdivision)
	case p.country != "":
		return strings.ToLower("country-" + p.country)
	case p.continent != "":
		return strings.ToLower("continent-" + p.continent)
	}
	return "default"
}

// comparePlaces puts the more specific first.
func comparePlaces(x, y place) int {
	set := func(code string) int { return min(len(code), 1) }
	return cmp.Or(
		cmp.Compare(y.subnet.Bits(), x.subnet.Bits()),
		cmp.Compare(set(y.subdivision), set(x.subdivision)),
		cmp.Compare(set(y.country), set(x.country)),
		cmp.Compare(set(y.continent), set(x.continent)),
		cmp.Compare(x.String(), y.String()),
	)
}

// Client is where a DNS query comes from.
type Client struct {
	IP                              netip.Addr
	Continent, Country, Subdivision string
}

// NewClient checks the codes, and fills in the wider ones that they imply.
func NewClient(ip netip.Addr, geo v1alpha1.Geo) (Client, field.ErrorList) {
	if geo.Subdivision != "" {
		geo.Country = cmp.Or(geo.Country, "US")
	}
	area, errs := parseGeo(nil, &geo)
	return Client{IP: ip.Unmap(), Continent: area.continent, Country: area.country, Subdivision: area.subdivision}, errs
}

func (p place) holds(c Client) bool {
	if p.subnet.IsValid() {
		return p.subnet.Contains(c.IP)
	}
	return (p.continent == "" || p.continent == c.Continent) && (p.country == "" || p.country == c.Country) &&
		(p.subdivision == "" || p.subdivision == c.Subdivision)
}

// area is a checked Geo. Its continent is filled in from its country.
type area struct {
	subnets                         []netip.Prefix
	continent, country, subdivision string
}

// places returns the subnets, and the most specific of the codes.
func (a area) places() (places []place) {
	for _, subnet := range a.subnets {
		places = append(places, place{subnet: subnet})
	}
	if a.country != "" {
		return append(places, place{country: a.country, subdivision: a.subdivision})
	} else if a.continent != "" {
		return append(places, place{continent: a.continent})
	}
	return places
}

func (a area) within(p place) bool {
	return !p.subnet.IsValid() && p.holds(Client{Continent: a.continent, Country: a.country, Subdivision: a.subdivision})
}

func parseGeo(path *field.Path, geo *v1alpha1.Geo) (a area, errs field.ErrorList) {
	if geo == nil {
		return a, nil
	}
	a.continent, a.country, a.subdivision = strings.ToUpper(geo.Continent), strings.ToUpper(geo.Country), strings.ToUpper(geo.Subdivision)
	if a.continent != "" && !slices.Contains(continents, a.continent) {
		errs = append(errs, field.NotSupported(path.Child("continent"), geo.Continent, continents))
	}
	if a.country != "" && continentOf(a.country) == "" {
		mend := "is no country: use a two-letter code of ISO 3166-1, such as DE or GB"
		if slices.Contains(continents, a.country) {
			mend = "is a continent: write it as continent"
		}
		errs = append(errs, field.Invalid(path.Child("country"), geo.Country, mend))
	}
	if a.subdivision != "" && a.country != "US" {
		errs = append(errs, field.Invalid(path.Child("subdivision"), geo.Subdivision, "only US states can be told apart: set country to US, or remove this"))
	} else if a.subdivision != "" && !slices.Contains(usStates, a.subdivision) {
		errs = append(errs, field.Invalid(path.Child("subdivision"), geo.Subdivision, "is no US state: use a two-letter code, such as CA"))
	}
	a.continent = cmp.Or(a.continent, continentOf(a.country))
	for i, text := range geo.CIDRs {
		subnet, err := netip.ParsePrefix(text)
		if err != nil {
			errs = append(errs, field.Invalid(path.Child("cidrs").Index(i), text, "use a subnet, such as 10.0.0.0/20"))
		} else if !slices.Contains(a.subnets, subnet.Masked()) {
			a.subnets = append(a.subnets, subnet.Masked())
		}
	}
	return a, errs
}
