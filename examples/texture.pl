# A Texture, and the process protocol around it, using only Perl's core modules.
# Run: gpuconform certify --command "perl examples/texture.pl"
use v5.36;
use JSON::PP ();

my $json = JSON::PP->new->utf8->canonical;

package Texture {
    use List::Util qw(any max min);

    my $HISTORY_DEPTH = 16;
    my @FILTERS       = qw(nearest linear);
    my %WORDS         = (
        dimension  => ['2d'],
        role       => [qw(color data)],
        colorSpace => [qw(srgb linear)],
        filter     => \@FILTERS,
        minFilter  => [map { ($_, "$_-mipmap-nearest", "$_-mipmap-linear") } @FILTERS],
        wrap       => [qw(clamp-to-edge repeat mirrored-repeat)],
    );
    my $serial = 0;
    our ($memory, $live) = (0, 0);

    # Perl would take "4" or true for a number. Their JSON tells them apart.
    sub require_whole ($name, $value, $least) {
        die "$name must be a whole number of at least $least\n"
            unless $json->encode($value) =~ /\A\d+\z/ && $value >= $least;
    }

    sub validate ($source) {
        die "NOT_IMPLEMENTED: only 2d textures\n" if ($source->{dimension} // '2d') ne '2d';
        for my $field (grep { defined $source->{$_} } sort keys %WORDS) {
            die "unknown $field\n" unless any { $_ eq $source->{$field} } $WORDS{$field}->@*;
        }
        require_whole($_, $source->{$_}, 1) for qw(width height);
        require_whole('anisotropy', $source->{anisotropy} // 1, 1);
        die "data must hold four bytes for each texel\n"
            if defined $source->{data} && length $source->{data} != 4 * $source->{width} * $source->{height};
        die "this minFilter needs mipmaps\n" if ($source->{minFilter} // '') =~ /mipmap/ && !$source->{mipmaps};
    }

    # A source's fields, with the defaults filled in.
    sub describe ($source) {
        validate($source);
        my $filter = $source->{filter} // 'linear';
        return {
            $source->%{qw(width height role)},
            dimension  => '2d',
            colorSpace => $source->{colorSpace} // (($source->{role} // '') eq 'color' ? 'srgb' : 'linear'),
            filter     => $filter,
            minFilter  => $source->{minFilter} // ($source->{mipmaps} ? "$filter-mipmap-$filter" : $filter),
            wrap       => $source->{wrap} // 'clamp-to-edge',
            mipmaps    => $source->{mipmaps} ? JSON::PP::true : JSON::PP::false,
            anisotropy => $source->{anisotropy} // 1,
        };
    }

    sub size_of ($description) {
        my ($width, $height) = $description->@{qw(width height)};
        my $bytes = 4 * $width * $height;
        while ($description->{mipmaps} && max($width, $height) > 1) {
            ($width, $height) = map { max($_ >> 1, 1) } $width, $height;
            $bytes += 4 * $width * $height;
        }
        return $bytes;
    }

    sub new ($class, $source) {
        my $self = bless { version => 0, byteLength => 0, disposed => 0 }, $class;
        $self->assign($source);
        $self->{id} = 'texture-' . ++$serial;
        $live++;
        return $self;
    }

    sub data ($self) { $self->{disposed} ? undef : $self->{source}{data} }

    sub bill ($self, $bytes) {
        $memory += $bytes - $self->{byteLength};
        $self->{byteLength} = $bytes;
    }

    # The history has the regions of the latest versions, oldest first. A change to everything empties it.
    sub announce ($self, $source, $region) {
        die "the texture is disposed\n" if $self->{disposed};
        $self->{description} = describe($source);
        $self->{source}      = $source;
        $self->bill(size_of($self->{description}));
        $self->{history} = $region ? [$self->{history}->@*, {%$region}] : [];
        shift $self->{history}->@* if $self->{history}->@* > $HISTORY_DEPTH;
        $self->{version}++;
    }

    sub assign ($self, $source) { $self->announce($source, undef) }

    sub mark_dirty ($self, $region) {
        if ($region) {
            require_whole($_, $region->{$_}, 0) for qw(x y width height);
            die "the region is outside the texture\n"
                if $region->{x} + $region->{width} > $self->{description}{width}
                || $region->{y} + $region->{height} > $self->{description}{height};
        }
        $self->announce($self->{source}, $region);
    }

    sub dirty_region ($self, $since) {
        my $behind = $self->{version} - $since;
        return undef if $behind < 1 || $behind > $self->{history}->@*;
        my @regions = $self->{history}->@[-$behind .. -1];
        my $left    = min map { $_->{x} } @regions;
        my $top     = min map { $_->{y} } @regions;
        my $right   = max map { $_->{x} + $_->{width} } @regions;
        my $bottom  = max map { $_->{y} + $_->{height} } @regions;
        return { x => $left, y => $top, width => $right - $left, height => $bottom - $top };
    }

    sub dispose ($self) {
        return if $self->{disposed};
        $self->@{qw(disposed history)} = (1, []);
        $self->bill(0);
        $self->{version}++;
        $live--;
    }
}

# The rest performs the steps of docs/programs.md, and speaks docs/protocol.md.

sub boolean ($value) { $value ? JSON::PP::true : JSON::PP::false }

sub untag ($value) {
    return $value unless ref $value eq 'HASH';
    return $value->{'$'} eq 'undefined' ? undef : 0 + $value->{'$'};
}

sub record ($fields) {
    return $fields && { map { $_ => untag($fields->{$_}) } keys %$fields };
}

sub source_of ($step, $slots) {
    return $slots->{ $step->{sourceOf} }{source} if defined $step->{sourceOf};
    my $source = record($step->{source});
    $source->{data} = pack 'H*', $source->{data} if defined $source->{data};
    return $source;
}

sub paint ($source, $hex, $region) {
    $region //= { x => 0, y => 0, $source->%{qw(width height)} };
    my ($texels, $row_bytes) = (pack('H*', $hex), 4 * $region->{width});
    for my $row (0 .. $region->{height} - 1) {
        my $start = 4 * (($region->{y} + $row) * $source->{width} + $region->{x});
        substr($source->{data}, $start, $row_bytes) = substr $texels, $row * $row_bytes, $row_bytes;
    }
}

# A slot holds a name's texture, the source that it last accepted, and its version when last observed.
# Returns the observations that only this op has.
sub perform ($step, $slots, $labels) {
    my ($op, $slot) = ($step->{op}, $slots->{ $step->{texture} });
    my ($texture, $source) = $slot->@{qw(texture source)};
    if ($op eq 'create' || $op eq 'assign') {
        my $offered = source_of($step, $slots);
        $op eq 'create' ? ($slot->{texture} = Texture->new($offered)) : $texture->assign($offered);
        $slot->{source} = $offered;
    } elsif ($op eq 'paint') {
        paint($source, $step->@{qw(data region)});
    } elsif ($op eq 'set') {
        %$source = (%$source, record($step->{fields})->%*);
    } elsif ($op eq 'mark') {
        paint($source, $step->@{qw(data region)}) if defined $step->{data};
        $texture->mark_dirty(record($step->{region})) for 1 .. $step->{times} // 1;
    } elsif ($op eq 'ask') {
        return (region => $texture->dirty_region($labels->{ $step->{since} } + ($step->{ahead} // 0)));
    } elsif ($op eq 'dispose') {
        my $before = $json->encode($source);
        $texture->dispose;
        return (sourceIntact => boolean($before eq $json->encode($source)));
    }
    return ();
}

sub observe ($slot) {
    my $texture = $slot->{texture} or return ();
    my ($version, $data) = ($texture->{version}, $texture->data);
    my %seen = (
        $texture->%{qw(id byteLength)},
        disposed     => boolean($texture->{disposed}),
        versionAdded => $version - ($slot->{version} // 0),
        data         => !defined $data ? 'null' : $data eq $slot->{source}{data} ? 'current' : 'other',
    );
    %seen = (%seen, $texture->{description}->%*, sourceHeld => boolean($texture->{source} == $slot->{source}))
        unless $texture->{disposed};
    $slot->{version} = $texture->{version};
    return (%seen, versionMovedByReading => boolean($texture->{version} != $version));
}

sub run ($steps) {
    my ($memory_at_start, $live_at_start) = ($Texture::memory, $Texture::live);
    my (%slots, %labels, @observations);
    for my $step (@$steps) {
        my $slot = $slots{ $step->{texture} } //= {};
        my %seen = eval { perform($step, \%slots, \%labels) };
        $seen{error} = $@ if $@;
        $labels{ $step->{as} } = $slot->{texture}{version} if defined $step->{as} && $slot->{texture};
        $seen{memory} = $Texture::memory - $memory_at_start;
        $seen{live}   = $Texture::live - $live_at_start;
        push @observations, { %seen, observe($slot) };
    }
    return \@observations;
}

STDOUT->autoflush;
while (my $line = <STDIN>) {
    my $message = $json->decode($line);
    my $reply   = $message->{type} eq 'hello'
        ? { type => 'hello', protocol => 1, bindings => [{ profile => 'texture', api => 'perl' }] }
        : { type => 'result', id => $message->{id}, observations => run($message->{steps}) };
    say $json->encode($reply);
}
