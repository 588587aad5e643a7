struct Device {
    int serial = 41;
};
struct Scanner : virtual Device {
    int dpi = 300;
};
struct Printer : virtual Device {
    int ppm = 20;
};
struct Combo : Scanner, Printer {
    int trays = 2;
};

struct Named {
    virtual ~Named() = default;
};
struct Plain {
    char letter = 'p';
};
struct Tagged : virtual Named {
    int tag = 3;
};
struct Mixed : Plain, Tagged, virtual Combo {
    short last = 4;
};

int main() {
    Combo combo; // Unbuilt.
    Device *device = &combo;
    Printer *half = new Combo;
    Mixed mixed;
    int *places[] = {&mixed.serial, &mixed.dpi, &mixed.ppm, &mixed.trays, &mixed.tag};
    Named *named = &mixed;
    return device->serial - half->serial; // Built.
}
