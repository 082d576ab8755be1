// Goes after a kernel. WARPTUNE_POINTEE(i) makes a variable whose size tells what parameter i points to: 1 for
// anything but a plain number, and else the place of its type in CubinCompiler.CODES, counted from 2.
struct __half;
struct __nv_bfloat16;
struct __nv_fp8_e4m3;
struct __nv_fp8_e5m2;

namespace warptune_probe {
template <class...> struct warptune_list;
template <class warptune_result, class... warptune_each>
__host__ __device__ warptune_list<warptune_each...>* warptune_parameters(warptune_result (*)(warptune_each...));

template <int, class> struct warptune_nth;
template <class warptune_first, class... warptune_rest> struct warptune_nth<0, warptune_list<warptune_first, warptune_rest...>*> {
    typedef warptune_first warptune_type;
};
template <int warptune_i, class warptune_first, class... warptune_rest>
struct warptune_nth<warptune_i, warptune_list<warptune_first, warptune_rest...>*>
    : warptune_nth<warptune_i - 1, warptune_list<warptune_rest...>*> {};

template <class> struct warptune_code { typedef char warptune_sized[1]; };
template <class warptune_t> struct warptune_code<const warptune_t*> : warptune_code<warptune_t*> {};
template <class warptune_t> struct warptune_code<volatile warptune_t*> : warptune_code<warptune_t*> {};
template <class warptune_t> struct warptune_code<const volatile warptune_t*> : warptune_code<warptune_t*> {};
#define WARPTUNE_CODE(pointee, code) template <> struct warptune_code<pointee*> { typedef char warptune_sized[code]; };
WARPTUNE_CODE(float, 2)
WARPTUNE_CODE(double, 3)
WARPTUNE_CODE(__half, 4)
WARPTUNE_CODE(__nv_bfloat16, 5)
WARPTUNE_CODE(short, 6) WARPTUNE_CODE(unsigned short, 6)
WARPTUNE_CODE(int, 7) WARPTUNE_CODE(unsigned, 7)
WARPTUNE_CODE(long, 8) WARPTUNE_CODE(unsigned long, 8) WARPTUNE_CODE(long long, 8) WARPTUNE_CODE(unsigned long long, 8)
WARPTUNE_CODE(__nv_fp8_e4m3, 9)
WARPTUNE_CODE(__nv_fp8_e5m2, 10)
}

#define WARPTUNE_POINTEE(i)                                                                                      \
    WARPTUNE_ANSWER warptune_probe::warptune_code<warptune_probe::warptune_nth<                                  \
        i, decltype(warptune_probe::warptune_parameters(&WARPTUNE_FUNCTION))>::warptune_type>::warptune_sized   \
        warptune_pointee_##i;
