// Exceptions through libstdc++ and libgcc_s, with destructors on the way.
#include <cstdio>
#include <stdexcept>
#include <vector>

struct Noisy {
    int depth;
    ~Noisy()
    {
        std::printf("left %d\n", depth);
    }
};

__attribute__((noinline)) static int descend(const std::vector<int> &values, int depth)
{
    Noisy noisy{depth};
    return depth ? descend(values, depth - 1) + 1 : values.at(values.size());
}

int main()
{
    try {
        try {
            descend({1, 2}, 2);
        } catch (const std::out_of_range &) {
            std::puts("out of range");
            throw;
        }
    } catch (const std::exception &) {
        std::puts("caught again");
    }
}
