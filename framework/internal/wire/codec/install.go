package codec

import disgojson "github.com/disgoorg/json/v2"

// Install makes disgo use this codec throughout the process. Call it before
// anything else uses disgo.
func Install() {
	disgojson.Marshal = Marshal
	disgojson.Unmarshal = Unmarshal
}
