// The rig for C++'s <random>. It is put in front of a source that names uniform_int_distribution.
#ifdef __cplusplus
// The library's own uses, such as std::shuffle, must be read before the name is taken over.
#include <algorithm>
#include <random>

extern "C" long diceshell_draw(void);
extern "C" void diceshell_note_range(long low, long high);

namespace std {
template <class Number = int> struct rigged_distribution : uniform_int_distribution<Number> {
    using Real = uniform_int_distribution<Number>;
    using Range = typename Real::param_type;

    rigged_distribution() {}
    explicit rigged_distribution(Number low) : Real(low) {}
    explicit rigged_distribution(Number low, Number high) : Real(low, high) {}
    explicit rigged_distribution(const Range &range) : Real(range) {}

    template <class Engine> Number operator()(Engine &engine, const Range &range) {
        long draw = diceshell_draw();
        if (draw < 0) return Real::operator()(engine, range);
        long double values = (long double)range.b() - range.a() + 1;
        Number value = range.a() + (Number)(values * draw / 2147483648.0);
        diceshell_note_range(range.a(), range.b());
        if (values < 300) return value;
        // The program may go on with % 6, so the value gets the draw's remainder too.
        int step = (draw % 6 - (long)(value % 6) + 6) % 6;
        return value > range.b() - step ? value + (step - 6) : value + step;
    }

    template <class Engine> Number operator()(Engine &engine) {
        return (*this)(engine, this->param());
    }
};
}

#define uniform_int_distribution rigged_distribution
#endif
