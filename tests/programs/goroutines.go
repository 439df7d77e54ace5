// Goroutines whose stacks grow, asynchronous pre-emption, and a recovered nil dereference.
package main

import (
	"fmt"
	"runtime"
	"sync"
	"time"
)

//go:noinline
func deep(n int) int {
	var pad [40]int
	pad[n%40] = n
	if n == 0 {
		return 0
	}
	return deep(n-1) + pad[n%40]
}

type T struct{ x int }

func catch(p *T) (r string) {
	defer func() { r = fmt.Sprint(recover()) }()
	return fmt.Sprint(p.x)
}

func main() {
	var wg sync.WaitGroup
	ch := make(chan int)
	for i := 0; i < 4; i++ {
		wg.Add(1)
		go func(i int) { defer wg.Done(); ch <- deep(100 * (i + 1)) }(i)
	}
	sum := 0
	for i := 0; i < 4; i++ {
		sum += <-ch
	}
	wg.Wait()
	// It calls nothing, so the collector can stop it only with a signal.
	go func() {
		for {
		}
	}()
	time.Sleep(time.Millisecond)
	runtime.GC()
	fmt.Println(sum, catch(nil))
}
