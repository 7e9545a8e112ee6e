module example.com/plainview

go 1.26.8
