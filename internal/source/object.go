package source

import "encoding/json"

// object is a JSON object of another operator. A patch replaces whole lists, so it must carry along the fields
// that it does not know. Whatever is read through it has already been decoded into a struct, so it has the shape
// that is asked for, or is absent.
type object map[string]json.RawMessage

func get[T any](o object, key string) (value T) {
	_ = json.Unmarshal(o[key], &value)
	return value
}

func set[T any](o object, key string, value T) object {
	if o == nil {
		o = object{}
	}
	o[key], _ = json.Marshal(value) // Only plain data is set.
	return o
}

func (o object) child(path ...string) object {
	for _, key := range path {
		o = get[object](o, key)
	}
	return o
}

func (o object) drop(keys ...string) object {
	for _, key := range keys {
		delete(o, key)
	}
	return o
}

// mergePatch returns the patch that sets these fields of the spec.
func mergePatch(spec object) json.RawMessage {
	data, _ := json.Marshal(set(nil, "spec", spec))
	return data
}
