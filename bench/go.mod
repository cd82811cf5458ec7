module github.com/gridflood/gridflood/bench

go 1.26.0

require (
	github.com/klauspost/compress v1.21.0 // indirect
	github.com/rivo/uniseg v0.4.7 // indirect
	go.yaml.in/yaml/v4 v4.0.0 // indirect
	golang.org/x/sys v0.51.0 // indirect
	golang.org/x/text v0.45.0 // indirect
)

require (
	codeberg.org/anaseto/gruid v0.28.0
	github.com/gridflood/gridflood v0.0.0
)

replace github.com/gridflood/gridflood => ../
