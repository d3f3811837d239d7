classdef Transfer
    %TRANSFER What MATCH.transfer(POINTS) calls. Unlike function handles, two can be ISEQUAL.

    properties
        Meshes
        Images
    end

    methods
        function self = Transfer(match)
            self.Meshes = pcgm.internal.meshList([match.source, match.target]);
            self.Images = match.images;
        end

        function result = subsref(self, index)
            if ~strcmp(index(1).type, '()')
                result = builtin('subsref', self, index);
                return
            elseif numel(index) > 1 || numel(index.subs) ~= 1
                error('pcgm:invalid', 'transfer takes one k-by-3 matrix of points');
            end
            session = pcgm.internal.Session();
            session.setShapes(self.Meshes);
            session.call('set_images', self.Images);
            session.call('set_landmarks', 0, index.subs{1});
            found = session.run('transfer');
            result = found.points;
        end
    end
end
